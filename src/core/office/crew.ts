import { callsOf, type Message } from '../model/message.ts'
import { addUsage, NO_USAGE } from '../model/usage.ts'
import { fingerprint } from '../plain-data.ts'
import type { AgentRun, OfficeTask } from './contract.ts'
import type { Premises } from './premises.ts'
import { createRun, type Run, type Supervisor } from './run.ts'
import { usageSince } from './usage-since.ts'

/** The runs of one task: its lead, and one for each delegation. */
export interface Crew {
  lead: Run
  /** Workers come first, so that a lead that leaves after them does not stop them. */
  runs(): Run[]
  /** Absent until the lead has an assignment. */
  summary(): OfficeTask | undefined
  /** The run for a call of the lead's latest reply, and whether that call has been run before. */
  delegationFor(callId: string): { run: Run; isKnown: boolean }
}

export function createCrew(
  taskId: string,
  { scope, memory, conversationIdOf }: Premises,
  supervisor: Supervisor,
  didChange: (run: Run) => void,
): Crew {
  const leadId = conversationIdOf(taskId)
  const delegations = new Map<string, Run>()
  let delegated: AgentRun[] = []
  let usage = NO_USAGE
  let summary: OfficeTask | undefined

  function summarize(run: Run, before: AgentRun | undefined): void {
    usage = addUsage(usage, usageSince(before?.usage, run.summary?.usage))
    if (run !== lead) delegated = Array.from(delegations.values(), (other) => other.summary).filter((other) => !!other)
    const first = lead.summary
    const isWaiting = first?.status === 'running' && delegated.some(({ status }) => status === 'awaiting-approval')
    summary = first && {
      id: taskId,
      title: first.title,
      description: first.description,
      priority: first.priority,
      content: first.content,
      error: first.error,
      status: isWaiting ? 'awaiting-approval' : first.status,
      usage,
      lead: first,
      delegations: delegated,
    }
    didChange(run)
  }

  const open = (id: string, origin?: AgentRun['origin']): Run =>
    createRun({ key: { scope, id }, parentId: origin && leadId, origin, memory, supervisor, didChange: summarize })

  /** A delegation's id follows from its call, so any tab can find it from the lead's transcript alone. */
  function delegationOf({ id: messageId }: Message, callId: string): { run: Run; isKnown: boolean } {
    const id = `${leadId}/${messageId}-${fingerprint(callId)}`
    const known = delegations.get(id)
    const run = known ?? open(id, { messageId, callId })
    delegations.set(id, run)
    return { run, isKnown: !!known }
  }

  const lead = open(leadId)
  // Opens the delegations that another page has made. This page's own are opened as it makes them.
  lead.store.subscribe(({ messages }, before) => {
    if (lead.isOnDuty || messages === before.messages) return
    for (const message of messages.slice(Math.max(before.messages.length - 1, 0)))
      for (const call of callsOf(message))
        if (call.resumable && call.key) void delegationOf(message, call.id).run.load()
  })

  return {
    lead,
    runs: () => [...delegations.values(), lead],
    summary: () => summary,
    delegationFor: (callId) => delegationOf(lead.store.getState().messages.at(-1) as Message, callId),
  }
}
