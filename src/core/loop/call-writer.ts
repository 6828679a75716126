import { callsOf, type StoredCall, type StoredReply } from '../model/transcript.ts'
import { filterValues } from '../plain-data.ts'
import type { Turn } from './agent.ts'
import type { CallToConfirm } from './calls-to-confirm.ts'
import { updateReply, withdrawUntrueText } from './update-reply.ts'

/** What changes in the conversation at the same moment as a call. */
export interface AlsoChanged {
  /** Drops the decisions on the call, and on the approvals that it relays. */
  dropsDecisions?: boolean
  callsToConfirm?(known: CallToConfirm[]): CallToConfirm[]
}

/**
 * Writes the calls of one reply to the store. A change of the store takes time in proportion to the number of calls, so
 * calls that advance side by side share one.
 */
export interface CallWriter {
  /** The latest of each call, which the store may not have yet. */
  calls: StoredCall[]
  /** Resolves once the store has the change. If the turn ends first, nothing is written and this rejects. */
  update(index: number, change: Partial<StoredCall>, also?: AlsoChanged): Promise<void>
  /** Writes the change before it returns. */
  updateNow(index: number, change: Partial<StoredCall>): void
}

/** A relayed approval's id is that of its call, a slash, and a part with no slash. */
const relayingCallOf = (approvalId: string): string => approvalId.replace(/\/[^/]*$/, '')

export function createCallWriter({ store, signal }: Turn, reply: StoredReply): CallWriter {
  const calls = [...callsOf(reply)]
  let unwritten: (AlsoChanged & { callId: string })[] = []
  let writing: Promise<void> | undefined

  function write(): void {
    signal.throwIfAborted()
    const changes = unwritten
    unwritten = []
    let { decisions, callsToConfirm } = store.getState()
    for (const change of changes) callsToConfirm = change.callsToConfirm?.(callsToConfirm) ?? callsToConfirm
    const dropped = new Set(changes.filter(({ dropsDecisions }) => dropsDecisions).map(({ callId }) => callId))
    const isDropped = (id: string): boolean => dropped.has(id) || dropped.has(relayingCallOf(id))
    if (Object.keys(decisions).some(isDropped)) decisions = filterValues(decisions, (_, id) => !isDropped(id))
    const withCalls = (latest: StoredReply): StoredReply => withdrawUntrueText({ ...latest, toolCalls: calls.slice() })
    updateReply(store, reply.id, withCalls, { decisions, callsToConfirm })
  }

  function revise(index: number, change: Partial<StoredCall>, also?: AlsoChanged): void {
    const call = { ...(calls[index] as StoredCall), ...change }
    calls[index] = call
    unwritten.push({ callId: call.id, ...also })
  }

  return {
    calls,
    update(index, change, also) {
      revise(index, change, also)
      writing ??= Promise.resolve().then(() => {
        writing = undefined
        if (unwritten.length) write()
      })
      return writing
    },
    updateNow(index, change) {
      revise(index, change)
      write()
    },
  }
}
