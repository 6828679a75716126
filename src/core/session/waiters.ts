import type { AgentError } from '../error.ts'
import { notify } from '../events.ts'
import { isFromOutside, type StoredMessage, turnStartOf } from '../model/transcript.ts'

interface Waiter {
  /** The message whose turn is awaited. Default: the latest turn. */
  messageId?: string
  onReply?: (text: string) => void
  resolve(text: string): void
  reject(error: AgentError): void
}

/** The promises that a conversation has handed out and not yet settled. */
export interface Waiters {
  add(messageId?: string, onReply?: Waiter['onReply']): Promise<string>
  isEmpty(): boolean
  has(messageId: string): boolean
  notifyReply(messageId: string | undefined, text: string): void
  settle(messages: StoredMessage[], messageId?: string, error?: AgentError): void
}

function lastReplyText(messages: StoredMessage[], messageId?: string): string {
  const start = messageId ? messages.findLastIndex(({ id }) => id === messageId) : turnStartOf(messages)
  let text = ''
  if (messageId && start < 0) return text
  for (let index = start + 1; messages[index]?.role === 'assistant'; index++)
    if (!isFromOutside(messages[index])) text = messages[index]?.text || text
  return text
}

/** Saves before it settles a promise, because a serverless function may be frozen as soon as it has responded. */
export function createWaiters(save: () => Promise<void> | undefined): Waiters {
  const byMessage = new Map<string | undefined, Waiter[]>()
  return {
    add: (messageId, onReply) =>
      new Promise((resolve, reject) => {
        const group = byMessage.get(messageId) ?? []
        byMessage.set(messageId, group)
        group.push({ messageId, onReply, resolve, reject })
      }),
    isEmpty: () => !byMessage.size,
    has: (messageId) => byMessage.has(messageId),
    notifyReply: (messageId, text) => notify(byMessage.get(messageId)?.[0]?.onReply, text),
    async settle(messages, messageId, error) {
      const due = messageId ? (byMessage.get(messageId) ?? []) : [...byMessage.values()].flat()
      if (messageId) byMessage.delete(messageId)
      else byMessage.clear()
      await save()
      for (const waiter of due) {
        if (error) waiter.reject(error)
        else waiter.resolve(lastReplyText(messages, waiter.messageId))
      }
    },
  }
}
