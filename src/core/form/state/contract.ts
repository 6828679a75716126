import type { AgentError } from '../../error.ts'
import type { ChatFile, FileBytes } from '../../files/file.ts'
import type { LockHolder } from '../../lock-holder.ts'
import type { Schema } from '../../model/schema.ts'
import type { PlainRecord } from '../../plain-data.ts'
import type { MaybePromise } from '../../promises.ts'
import type { Issue } from '../parsing/issue.ts'
import type { Field } from '../schema/field.ts'
import type { Author, Entries } from './entries.ts'

/** The part of a form that is saved and shared between tabs. */
export interface FormRecord {
  entries: Entries
  /** The bytes of the files in `entries`, by id. */
  files?: Record<string, FileBytes & { addedAt: number }>
  /** How many times the form has been started over. */
  round?: number
  /** The page that is running `onDone`. The form is locked in every tab meanwhile. */
  submitter?: LockHolder
  /** The id of a submission whose outcome is unknown, as when its page closed during `onDone`. */
  lostSubmission?: string
  /** The model has finished a skill that needs approval, and the form waits for the person's Submit. */
  isInReview?: boolean
  isDone?: boolean
  /** The id of the last message before the form's latest finish. Nothing up to it can be edited or regenerated. */
  finishedAfter?: string
  /** The record was written during loading, so it omits the initial values, which would overwrite saved values. */
  isEarly?: boolean
}

/** The part of a form that is never saved. It is cleared when the form starts over. */
export interface FormUiState {
  issues: Issue[]
  /** The entries that were last validated. */
  reviewed?: Entries
  /** The entries as they were first loaded from storage. */
  restored?: Entries
  /** The path of the field that has focus. */
  editing?: string
  /** The person has typed in the app's own input that has focus. A pause has committed the text, but more may come. */
  hasTyped?: boolean
  /** The values that the model is streaming, by path. */
  previews: PlainRecord
  lastUpdate?: { saved: string[]; suggested: string[] }
  /** Once the person has tried to submit, empty fields count as errors. */
  wasAttempted?: boolean
  /** The suggestions that blocked the last submit, by path. Submitting again ignores them. */
  blockingSuggestions?: PlainRecord
  /** The `lostSubmission` that the person has been warned about. */
  knownLoss?: string
  /** Submit was pressed while the model was still streaming a value. */
  isWaitingToSubmit?: boolean
  isSubmitting?: boolean
  /** The argument of the last `onDone` that failed. */
  output?: unknown
  submitError?: AgentError
}

export interface StateUpdate<State = PlainRecord> {
  state: State
  changed: string[]
  by: Author
}

export interface FormSettings {
  /** Without a schema, the form has no fields and holds whatever the app puts in it. */
  stateSchema?: Schema
  state?: PlainRecord
  locale?: string
}

export interface SubmitLock {
  id: string
  /** The lock could not be saved, so another tab with the same values may have submitted them. */
  isUnsure?: boolean
  release(): void
}

export interface FormOwner {
  /** Tells this form's records apart from those of other forms of the same skill. */
  id?(): string
  settings(): FormSettings
  /** Returns undefined while the schema code is still loading. `last` is the previous result. */
  createRules(form: Form, schema: Schema, last?: FormRules): FormRules | undefined
  /** The app may still update the values after they have been submitted. */
  outlivesSubmit?: boolean
  read(): FormRecord | undefined
  write(record: FormRecord): void
  subscribe(listener: () => void): () => void
  isLoading?(): boolean
  /** For a form in a conversation: the chat's files, and a wait for stored bytes. Other forms store no files. */
  files?: { attached(): ChatFile[]; loaded(): Promise<unknown> }
  /** True while subscribers have not been told of the latest keystrokes, which an app's own inputs show. */
  hasQuietChange?(): boolean
  /** The values as an app's own form spells them, by path: "07700 900123" where the entry has "+447700900123". */
  heldByApp?(): ReadonlyMap<string, unknown>
  didUpdate(update: StateUpdate): void
  /** A skill with no schema submits the bot's form. `fieldsForm` has the values, and `completionForm` has `isDone`. */
  fieldsForm?(): Form
  completionForm?(): Form
  lock(): Promise<SubmitLock>
  onDone(output: unknown, values: string): unknown
  didFinish?(state: PlainRecord): void
}

/** The operations that need a schema. They are separate from `Form` so that a chat with no form never loads them. */
export interface FormRules {
  root: Field
  toEntries(state: unknown, entries?: Entries): Entries
  toState(entries: Entries): PlainRecord
  toPublicState(entries: Entries): unknown
  /** Validates the form and commits each valid draft. `finishTyping` includes drafts that are still being typed. */
  review(finishTyping?: boolean): MaybePromise<unknown>
  /** Validates values that came from storage. On the first load, it also adapts them to the current schema. */
  didRestore(isFirst: boolean): unknown
  update(partial: unknown): MaybePromise<void>
  parse(): MaybePromise<unknown>
  isBeingTyped(): boolean
  hasValue(path: string, value: unknown): boolean
  withoutTransient(entries: Entries): Entries
}

export interface Form {
  owner: FormOwner
  submission?: Promise<void>
  rules(): FormRules | undefined
  record(): FormRecord
  /** The record without its `persist: false` values. */
  storable(): FormRecord
  countResets(): number
  /** Changes when the form starts over. It is empty for the first record. */
  recordId(): string
  uiState(): FormUiState
  isLocked(): boolean
  setUiState(patch: Partial<FormUiState>): void
  subscribe(listener: () => void): () => void
  getState(): PlainRecord
  write(changed: Entries, by?: Author): void
  override(changed: Entries): void
  updateRecord(change: Partial<Omit<FormRecord, 'entries'>>): void
  update(partial: unknown): MaybePromise<void>
  startOver(entries?: Entries): void
  reset(): void
}
