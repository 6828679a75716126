import { createId } from '../id.ts'
import type { Approval, Decision } from '../loop/conversation-state.ts'
import type { OfficeApproval } from './contract.ts'
import type { Run } from './run.ts'
import type { Task } from './task.ts'

interface Waiting {
  shown: OfficeApproval
  own: Approval
  run: Run
}

export interface ApprovalQueue {
  /** Gathers what every agent waits for. `added` are those that were not waiting the last time. */
  gather(tasks: Map<string, Task>): { approvals: OfficeApproval[]; added: OfficeApproval[] }
  /** The id of the task whose call it was, if one was waiting. */
  decide(callId: string, decision: Decision): string | undefined
}

export function createApprovalQueue(): ApprovalQueue {
  let waiting: Waiting[] = []
  let approvals: OfficeApproval[] = []
  const usedIds = new Set<string>()

  /** Two models may give their calls one id, and a decision must never reach the wrong one. */
  function uniqueId(callId: string): string {
    const id = usedIds.has(callId) ? `${callId}-${createId()}` : callId
    usedIds.add(id)
    return id
  }

  return {
    gather(tasks) {
      const before = waiting
      const added: OfficeApproval[] = []
      waiting = []
      for (const [taskId, task] of tasks)
        for (const run of task.runs())
          for (const own of run.store.getState().approvals) {
            const known = before.find((other) => other.run === run && other.own.callId === own.callId)
            const agentName = own.agentName ?? run.summary()?.agentName ?? ''
            const shown = known?.shown ?? { ...own, callId: uniqueId(own.callId), agentName, taskId }
            waiting.push({ shown, own, run })
            if (!known && run.store.getState().isWorking) added.push(shown)
          }
      if (waiting.length !== before.length || waiting.some(({ shown }, index) => shown !== approvals[index]))
        approvals = waiting.map(({ shown }) => shown)
      return { approvals, added }
    },
    decide(callId, decision) {
      const found = waiting.find(({ shown }) => shown.callId === callId)
      return found?.run.conversation.decide(found.own.callId, decision) ? found.shown.taskId : undefined
    },
  }
}
