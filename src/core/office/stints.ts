import type { ConversationStore } from '../loop/conversation-state.ts'
import type { RunState } from './contract.ts'

function clockOut({ getState, set }: ConversationStore<RunState>, end: number): void {
  const { stints } = getState()
  const last = stints.at(-1)
  if (last && !last.end) set({ stints: stints.with(-1, { start: last.start, end: Math.max(end, last.start) }) })
}

/** Starts a stint that lasts as long as the turn whose signal this is. */
export function clockIn(store: ConversationStore<RunState>, signal: AbortSignal): void {
  signal.addEventListener('abort', () => clockOut(store, Date.now()))
  store.set({ stints: [...store.getState().stints, { start: Date.now() }] })
}

/** Ends the stint of a page that has crashed, at the last reply that it is known to have begun. */
export const endLostStint = (store: ConversationStore<RunState>): void =>
  clockOut(store, store.getState().messages.at(-1)?.createdAt ?? 0)
