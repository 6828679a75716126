import type { ConversationStore, LastingState } from '../loop/conversation-state.ts'
import type { ConversationKey, Memory } from './memory.ts'
import type { Label } from './records.ts'

export interface SavingOptions {
  memory: Memory
  key: ConversationKey
  label(): Label
  store: ConversationStore
  /** The conversation before anything has happened in it. Its keys are the ones that are saved. */
  opening(): LastingState
  /** Removes what must not be stored. */
  censor?(lasting: LastingState): LastingState
  /** Stops this page's turn. */
  halt(): void
  didRestore?(isFirst: boolean): unknown
}

/** Keeps a store and its record in memory the same. A failure of memory never rejects: it is the store's `saveError`. */
export interface Saver {
  /** Reads the conversation, the first time and after `close`. */
  load(): Promise<void>
  flush(): Promise<void>
  /** Resolves when this page may run a turn. If memory is failing, it may at once. */
  claim(signal: AbortSignal): Promise<void>
  /** Lets go once the changes made in this tick, which must clear `runner`, are saved. */
  release(): void
  isRunner(): boolean
  close(): Promise<void>
}
