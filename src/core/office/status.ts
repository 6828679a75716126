import { AgentError } from '../error.ts'
import type { AgentRun, RunState, RunStatus } from './contract.ts'

export function statusOf({ status, error, stints, hasAnswered, stopId }: RunState): RunStatus {
  if (hasAnswered) return 'complete'
  if (status === 'awaiting-approval') return status
  if (status === 'running' || status === 'loading') return stints.some(({ end }) => !end) ? 'running' : 'queued'
  if (!error) return stopId ? 'stopped' : 'interrupted'
  const { code } = error
  return code === 'interrupted' || code === 'max-iterations' || code === 'token-budget' ? code : 'failed'
}

export const isUnderWay = (status: RunStatus | undefined): boolean =>
  status === 'queued' || status === 'running' || status === 'awaiting-approval'

/** Why a run that has ended is not complete. */
export function failureOf({ status, error }: Pick<AgentRun, 'status' | 'error'>): AgentError {
  const code = status === 'stopped' ? status : 'interrupted'
  return error ?? new AgentError(code, `The task was ${code}. Resume it to carry on.`)
}
