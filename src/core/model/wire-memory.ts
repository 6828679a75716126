import type { ConversationChange, ConversationQuery, MemoryNotice } from '../memory/memory.ts'

/** Marks a request as a `MemoryCall`, so that it is counted against the right allowance before its body is read. */
export const MEMORY_HEADER = 'frontoffice-memory'

/** `scope` is the page's own. The server keeps it within the user that `authorize` names. */
export type MemoryCall = { scope: string } & (
  | { method: 'load'; id: string; from: number }
  | { method: 'loadImages'; id: string; ids: string[] }
  | { method: 'append'; id: string; expected?: string; change: ConversationChange }
  | { method: 'delete'; id: string }
  | { method: 'query'; query: ConversationQuery }
  | { method: 'purge' | 'stats' | 'subscribe' }
)

export interface MemoryResult<Value> {
  type: 'result'
  value: Value
}

/** A subscription opens with each conversation's id and revision, from which a client learns what it has missed. */
export type SubscriptionEvent =
  { type: 'ready'; revisions: [string, string][] } | { type: 'notice'; notice: MemoryNotice }
