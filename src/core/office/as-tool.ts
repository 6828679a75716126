import type { AgentToolContext } from '../loop/agent.ts'
import type { Tool, ToolContext } from '../loop/tool.ts'
import { usageSince } from '../model/usage.ts'
import { relayApprovals } from './approvals.ts'
import { DELEGATION, describeDelegation } from './assignment.ts'
import type { Delegation, Office } from './contract.ts'
import type { Task } from './task.ts'

/** The task's id is the call's idempotency key, so a repeated call resumes the same task. */
export function toTool(office: Office, taskOf: (id: string) => Task, description: string): Tool<Delegation> {
  // `relay` and `addUsage` are absent when a test calls `run` directly.
  async function run(delegation: Delegation, caller: ToolContext & Partial<AgentToolContext>): Promise<unknown> {
    const { key: id, signal, callId, addUsage, relay = () => {} } = caller
    signal.throwIfAborted()
    // The listener is never removed, because a call's signal cannot abort once the call has ended.
    signal.addEventListener('abort', () => office.stop(id))
    const task = taskOf(id)
    task.createRedactor = caller.createRedactor
    await task.load()
    signal.throwIfAborted()
    let counted = task.summary()?.usage
    const stopUsage = office.store.subscribe(() => {
      const added = usageSince(counted, task.summary()?.usage)
      counted = task.summary()?.usage
      if (added.input + added.output > 0) addUsage?.(added)
    })
    const executing = office.executeTask({ ...describeDelegation(delegation), id })
    const stopApprovals = relayApprovals(task.lead, { callId, relay })
    const { success, content, result, error } = await executing
    stopUsage()
    stopApprovals()
    if (!success) throw error
    return result ?? content
  }
  return { description, parameters: DELEGATION, resumable: true, meta: { office }, run }
}
