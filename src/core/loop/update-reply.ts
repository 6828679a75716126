import { callsOf, isOpen, type StoredReply } from '../model/transcript.ts'
import type { ConversationState, ConversationStore } from './conversation-state.ts'

export function updateReply(
  store: ConversationStore,
  id: string,
  revise: (reply: StoredReply) => Partial<StoredReply>,
  also?: Partial<ConversationState>,
): void {
  const { messages } = store.getState()
  const index = messages.findLastIndex((message) => message.id === id)
  const reply = messages[index]
  if (reply?.role === 'assistant')
    store.set({ ...also, messages: messages.with(index, { ...reply, ...revise(reply) }) })
}

/** Hides a reply's text from the person. The model is still sent what it wrote. */
export function withdrawText(reply: StoredReply): StoredReply {
  const { callText, ...trace } = reply.trace ?? {}
  return reply.text && trace.ownText !== undefined
    ? { ...reply, text: '', trace: { ...trace, isWithdrawn: true } }
    : reply
}

/** A call that ends the turn comes with text such as "Booked!". That text is untrue if the call fails or must wait. */
export function withdrawUntrueText(reply: StoredReply): StoredReply {
  if (reply.trace?.ownText === undefined) return reply
  const isUntrue = callsOf(reply).some(
    (call) => call.endsTurn && (isOpen(call) ? call.status === 'awaiting-approval' : call.status !== 'done'),
  )
  return isUntrue ? withdrawText(reply) : reply
}
