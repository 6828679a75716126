import type { Form, SubmitLock } from '../form/state/contract.ts'
import { recoverRecord } from '../form/state/record-reader.ts'
import type { ConversationStore } from '../loop/conversation-state.ts'
import type { Lock, Saver } from '../memory/saver.ts'
import type { StoredMessage } from '../model/transcript.ts'
import { isSame, mapValues } from '../plain-data.ts'
import { holdAlone } from '../session/lazy-saver.ts'
import type { BotForm, PersistedBotState, StoredBotState } from './internals.ts'

/** The message after which a finish is recorded. An incomplete reply is skipped, because Retry replaces it. */
export const lastCompleteMessageId = (messages: StoredMessage[]): string | undefined =>
  messages.findLast((message) => message.role === 'user' || !message.ending)?.id

const finishesOf = ({ forms }: StoredBotState): string[] =>
  Object.values(forms).flatMap(({ finishedAfter }) => finishedAfter ?? [])

export function finishIndexOf(state: StoredBotState): number {
  const finishes = finishesOf(state)
  return state.messages.findLastIndex(({ id }) => finishes.includes(id))
}

/** Searches back only as far as the message, because every row of a long thread calls this at every change. */
export function isBeforeFinish(state: StoredBotState, messageId: string): boolean {
  const finishes = finishesOf(state)
  const latest = finishes.length > 0 && state.messages.findLast(({ id }) => id === messageId || finishes.includes(id))
  return !!latest && finishes.includes(latest.id)
}

/** The lock that a page holds while it runs a form's `onDone`. Taking the lock records the finish. */
export function submitLockOf(store: ConversationStore<StoredBotState>, form: Form): Lock {
  return {
    read: () => form.owner.read()?.submitter,
    write(submitter) {
      const record = form.record()
      const isStarting = record.submitter?.id !== submitter.id && !record.isDone
      const { messages } = store.getState()
      form.updateRecord({ submitter, ...(isStarting && { finishedAfter: lastCompleteMessageId(messages) }) })
    },
    recover: () =>
      form.updateRecord({ submitter: undefined, lostSubmission: recoverRecord(form.record()).lostSubmission }),
  }
}

export async function takeSubmitLock(lock: Lock, saver: Saver | undefined, fieldsForm: BotForm): Promise<SubmitLock> {
  if (!saver) return holdAlone(lock)
  const held = await saver.hold(lock)
  const stored = (saver.lastSavedIfFailing() as Partial<PersistedBotState> | undefined)?.forms?.[fieldsForm.name]
  const valuesOf = ({ entries }: { entries: Record<string, { value?: unknown }> }): unknown =>
    mapValues(entries, ({ value }) => value)
  return { ...held, isUnsure: !!stored && isSame(valuesOf(stored), valuesOf(fieldsForm.storable())) }
}
