import type { StoredReply } from '../model/transcript.ts'
import type { Turn } from './agent.ts'

/** The author may have quoted a private value. The person reads the message whole, and the model without that value. */
export function redactOutsideMessage(message: StoredReply, redact: (text: string) => string): StoredReply {
  const text = message.trace?.ownText ?? message.text
  const ownText = redact(text)
  return ownText === text ? message : { ...message, trace: { ownText } }
}

/**
 * Moves messages from outside into the transcript. Only the holder of the turn lock may do so, and only while no reply
 * is streaming or has open calls, because the reply at work must stay the transcript's last message.
 */
export function emptyInbox({ agent, store }: Pick<Turn, 'agent' | 'store'>): void {
  const { messages, inbox } = store.getState()
  if (!inbox) return
  const redact = agent.createRedactor()
  const added = inbox.map((message) => redactOutsideMessage(message, redact))
  store.set({ messages: [...messages, ...added], inbox: undefined })
}
