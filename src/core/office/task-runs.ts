import type { AgentToolContext, TurnControls } from '../loop/agent.ts'
import { toSchema } from '../model/schema.ts'
import { callsOf, type StoredMessage } from '../model/transcript.ts'
import { addUsage, NO_USAGE, usageSince } from '../model/usage.ts'
import { fingerprint } from '../plain-data.ts'
import { restoreApprovals } from './approvals.ts'
import type { AgentRun, OfficeTask, TaskLimits } from './contract.ts'
import type { OfficeContext } from './office-context.ts'
import { submissionIn } from './result.ts'
import { createRun, type Run } from './run.ts'
import { isUnderWay } from './run-state.ts'

/** The agents' runs of one task. `ownLimits` were given in this page, and override the saved limits. */
export interface TaskRuns {
  office: OfficeContext
  ownLimits: TaskLimits
  /** Set while the task works for a bot, whose private values the agents' tools may return too. */
  createRedactor?: AgentToolContext['createRedactor']
  lead: Run
  /** The lead (the manager, or the worker of a `callWorker`), followed by its delegations. */
  runs(): Run[]
  summary(): OfficeTask | undefined
  /** The run for a call of the lead's latest reply, and whether that call has been run before. */
  delegationFor(callId: string): { run: Run; isKnown: boolean }
  close(): Promise<unknown>
}

export function limitsOf({ ownLimits, lead, office }: TaskRuns): TaskLimits {
  const { agentType, resultShape, tokenBudget } = lead.store.getState().assignment ?? {}
  const resultSchema =
    ownLimits.resultSchema ?? (resultShape && toSchema(resultShape)) ?? office.settings().resultSchema
  return {
    resultSchema: agentType === 'manager' ? resultSchema : undefined,
    tokenBudget: ownLimits.tokenBudget ?? tokenBudget ?? office.settings().tokenBudget,
  }
}

function toTaskSummary(lead: Run, usage: OfficeTask['usage'], delegations: AgentRun[]): OfficeTask | undefined {
  if (!lead.summary) return undefined
  const { title, description, priority, content, error, status } = lead.summary
  const { approvals, messages } = lead.store.getState()
  return {
    id: lead.taskId,
    title,
    description,
    priority,
    content,
    error,
    status: approvals.length ? 'awaiting-approval' : status,
    isUnderWay: isUnderWay(status),
    submitted: status === 'complete' ? submissionIn(messages) : undefined,
    usage,
    lead: lead.summary,
    delegations,
  }
}

export function createTaskRuns(
  taskId: string,
  office: OfficeContext,
  runTurn: (run: Run, turn: TurnControls) => Promise<void>,
  didChange: (run: Run) => void,
): TaskRuns {
  const { scope, memory } = office
  const leadId = office.conversationIdOf(taskId)
  const delegations = new Map<string, Run>()
  let delegated: AgentRun[] = []
  let usage = NO_USAGE
  let summary: OfficeTask | undefined
  let discarding: Promise<unknown> | undefined

  const runs = (): Run[] => [lead, ...delegations.values()]

  /** Deletes the delegations of a deleted task, because a worker may have saved again just after the deletion. */
  function discardDelegations(): void {
    const workers = [...delegations.values()]
    delegations.clear()
    delegated = []
    usage = NO_USAGE
    discarding = Promise.allSettled([discarding, ...workers.map((run) => run.discard())])
  }

  /** Replacing one summary is much faster than listing hundreds again. */
  function withSummary(next: AgentRun | undefined, before: AgentRun | undefined): AgentRun[] {
    const index = before ? delegated.indexOf(before) : -1
    if (next && index >= 0) return delegated.with(index, next)
    return [...delegations.values()].map((run) => run.summary).filter((other) => !!other)
  }

  function summarize(run: Run, before: AgentRun | undefined): void {
    usage = addUsage(usage, usageSince(before?.usage, run.summary?.usage))
    if (run !== lead) delegated = withSummary(run.summary, before)
    if (run === lead && before && !lead.summary) discardDelegations()
    summary = toTaskSummary(lead, usage, delegated)
    didChange(run)
    for (const worker of run === lead ? delegations.values() : [run]) restoreApprovals(lead, worker)
  }

  const open = (id: string, origin?: AgentRun['origin']): Run =>
    createRun({
      taskId,
      key: { scope, id },
      parentId: origin && leadId,
      origin,
      memory,
      runTurn,
      workedUntil: () => lead.store.getState().workedUntil,
      didChange: (run, before) => (!origin || delegations.has(id) ? summarize(run, before) : didChange(run)),
    })

  /** A delegation's id follows from its call, so any tab can find it from the lead's transcript alone. */
  function delegationOf({ id: messageId }: StoredMessage, callId: string): { run: Run; isKnown: boolean } {
    const id = `${leadId}/${messageId}-${fingerprint(callId)}`
    const known = delegations.get(id)
    const run = known ?? open(id, { messageId, callId })
    delegations.set(id, run)
    return { run, isKnown: !!known }
  }

  const lead = open(leadId)
  // When the lead ran in another tab or before a reload, its delegations are found from its calls.
  lead.store.subscribe(({ messages }, before) => {
    if (lead.isRunningHere || messages === before.messages) return
    for (const message of messages.slice(Math.max(before.messages.length - 1, 0)))
      for (const call of callsOf(message))
        if (call.resumable && call.key) void delegationOf(message, call.id).run.load()
  })

  return {
    office,
    ownLimits: {},
    lead,
    runs,
    close() {
      // Workers close first, because closing the lead would stop them and cancel their approvals.
      const workersFirst = runs().reverse()
      return Promise.all([discarding, ...workersFirst.map((run) => run.close())])
    },
    summary: () => summary,
    delegationFor: (callId) => delegationOf(lead.store.getState().messages.at(-1) as StoredMessage, callId),
  }
}
