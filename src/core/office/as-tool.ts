import type { DelegatingContext } from '../loop/agent.ts'
import type { Tool } from '../loop/tool.ts'
import { addUsage, NO_USAGE } from '../model/usage.ts'
import { mapValues } from '../plain-data.ts'
import type { Delegation, Office } from './contract.ts'
import { DELEGATION, describeDelegation } from './delegation.ts'

/** The task's id is the call's `key`, so a call that is made again carries the same task on. */
export function toTool(office: Office, description: string): Tool<Delegation> {
  async function run(delegation: Delegation, context: unknown): Promise<unknown> {
    const {
      key: taskId,
      callId,
      signal,
      relay,
      spend,
    } = context as Partial<DelegatingContext> & { key: string; signal: AbortSignal }
    const usageOf = (): typeof NO_USAGE =>
      office.store.getState().tasks.find(({ id }) => id === taskId)?.usage ?? NO_USAGE
    await office.ready
    signal.throwIfAborted()
    let counted = usageOf()

    function passUp(): void {
      const waiting = office.getApprovals().filter((approval) => approval.taskId === taskId)
      relay?.(
        waiting.map((approval) => ({
          approval: { ...approval, callId: `${callId}/${approval.callId}` },
          decide: (decision) =>
            decision.approved ? office.approve(approval.callId) : office.deny(approval.callId, decision.reason),
        })),
      )
      const usage = usageOf()
      const more = addUsage(usage, mapValues(counted, (tokens) => -tokens) as typeof NO_USAGE)
      counted = usage
      if (more.input + more.output > 0) spend?.(more)
    }

    const stop = (): void => office.stop(taskId)
    const unsubscribe = office.store.subscribe(passUp)
    signal.addEventListener('abort', stop)
    passUp()
    const { success, content, result, error } = await office.executeTask({
      ...describeDelegation(delegation),
      id: taskId,
    })
    signal.removeEventListener('abort', stop)
    unsubscribe()
    if (!success) throw error
    return result ?? content
  }
  // On `run`, so that it survives `{ ...office.asTool(), needsApproval: true }`. A chat finds the tree to show by it.
  return { description, parameters: DELEGATION, resumable: true, run: Object.assign(run, { office }) }
}
