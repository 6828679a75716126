import type { DelegatingContext } from '../loop/agent.ts'
import type { Relayed } from '../loop/conversation-state.ts'
import type { Tool, ToolContext } from '../loop/tool.ts'
import type { Usage } from '../model/adapter.ts'
import type { Delegation, Office, OfficeApproval } from './contract.ts'
import { DELEGATION, describeDelegation } from './delegation.ts'
import { usageSince } from './usage-since.ts'

/** A tool may also be run by hand, with none of what the loop adds. */
type Caller = ToolContext & Partial<DelegatingContext>

/** Passes a task's approvals and tokens up to its caller, until the function that it returns is called. */
function passUp(office: Office, { key: taskId, callId, relay, spend }: Caller): () => void {
  const usageNow = (): Required<Usage> | undefined =>
    office.store.getState().tasks.find(({ id }) => id === taskId)?.usage
  /** Unset until the task starts, since what it used before then has been counted. */
  let counted: Required<Usage> | undefined
  let relayed: OfficeApproval[] | undefined

  const toRelayed = (approval: OfficeApproval): Relayed => ({
    approval: { ...approval, callId: `${callId}/${approval.callId}` },
    decide: (decision) =>
      decision.approved ? office.approve(approval.callId) : office.deny(approval.callId, decision.reason),
  })

  function look(): void {
    const [before, now] = [counted, counted && usageNow()]
    counted = now
    const more = usageSince(before, now)
    if (more.input + more.output > 0) spend?.(more)
    if (relayed === office.getApprovals()) return
    relayed = office.getApprovals()
    relay?.(relayed.filter((approval) => approval.taskId === taskId).map(toRelayed))
  }

  const stops = [
    office.store.subscribe(look),
    office.on('did-start-task', (started) => {
      if (started.taskId === taskId) counted = usageNow()
    }),
  ]
  look()
  return () => {
    for (const stop of stops) stop()
  }
}

/** The task's id is the call's `key`, so a call that is made again carries the same task on. */
export function toTool(office: Office, description: string): Tool<Delegation> {
  async function run(delegation: Delegation, caller: Caller): Promise<unknown> {
    const { key: id, signal } = caller
    signal.throwIfAborted()
    const stop = (): void => office.stop(id)
    signal.addEventListener('abort', stop)
    const stopPassingUp = passUp(office, caller)
    const { success, content, result, error } = await office.executeTask({ ...describeDelegation(delegation), id })
    stopPassingUp()
    signal.removeEventListener('abort', stop)
    if (!success) throw error
    return result ?? content
  }
  // On `run`, so that it survives `{ ...office.asTool(), needsApproval: true }`. A chat finds the tree to show by it.
  return { description, parameters: DELEGATION, resumable: true, run: Object.assign(run, { office }) }
}
