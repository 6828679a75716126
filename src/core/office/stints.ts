import type { ConversationStore } from '../loop/conversation-state.ts'
import type { RunState } from './contract.ts'

export function clockOut({ getState, set }: ConversationStore<RunState>, end: number): void {
  const { stints } = getState()
  const last = stints.at(-1)
  if (last && !last.end) set({ stints: stints.with(-1, { start: last.start, end: Math.max(end, last.start) }) })
}

/** Starts a stint that lasts as long as the turn whose signal this is. */
export function clockIn(store: ConversationStore<RunState>, signal: AbortSignal): void {
  signal.addEventListener('abort', () => clockOut(store, Date.now()))
  store.set({ stints: [...store.getState().stints, { start: Date.now() }] })
}

/** When a page that has crashed was last known to be at work. */
export const lastHeardOf = ({ messages, streaming, runner }: RunState): number =>
  Math.max((streaming ?? messages.at(-1))?.createdAt ?? 0, runner?.beat ?? 0)
