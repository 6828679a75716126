import { createStore } from 'zustand/vanilla'
import { AgentError, messageOf } from '../error.ts'
import type { Schema } from '../model/schema.ts'
import { canonical, isSame, mapValues, type PlainRecord } from '../plain-data.ts'
import type { MaybePromise } from '../waiting.ts'
import type { Author, Entries } from './entries.ts'
import type { Field } from './field.ts'
import type { Issue } from './issue.ts'

/** The part of a form that outlives the page. */
export interface FormRecord {
  entries: Entries
  isDone?: boolean
  /** Written before loading had ended. It leaves out the opening values, which would replace the saved ones. */
  isEarly?: boolean
}

/** The part that belongs to this page. */
export interface FormMood {
  issues: Issue[]
  /** The path of the field that has focus. */
  editing?: string
  /** What the model is writing, by path. */
  previews: PlainRecord
  lastUpdate?: { saved: string[]; suggested: string[] }
  /** Once the person has tried to submit, empty fields count as errors. */
  wasAttempted?: boolean
  isSubmitting?: boolean
  /** Why `onDone` rejected. */
  submitError?: AgentError
}

export interface StateUpdate<State = PlainRecord> {
  state: State
  /** Dotted paths. */
  changed: string[]
  by: Author
}

export interface FormSettings {
  /** Without one the form has no fields, and holds whatever the app puts in it. */
  stateSchema?: Schema
  state?: PlainRecord
  locale?: string
}

/** Whoever keeps a form: a bot, or a `StateForm` on its own. */
export interface FormOwner {
  settings(): FormSettings
  read(): FormRecord | undefined
  write(record: FormRecord): void
  subscribe(listener: () => void): () => void
  isLoading?(): boolean
  didUpdate(update: StateUpdate): void
  /** The form whose fields must be complete for this one to be submitted. Default: itself. */
  standIn?(): Form
  /** The reverse: the form that this one's fields are submitted through. Default: itself. */
  job?(): Form
  onDone(output: unknown, values: string): unknown
  didFinish?(): void
}

/** What a schema adds to a form. */
export interface FormRules {
  root: Field
  /** The entries that a state given by the app stands for. Throws for a key that is no field. */
  toEntries(state: unknown, entries?: Entries): Entries
  toState(entries: Entries): PlainRecord
  /** Commits each draft that has become valid and lists what is wrong. `finishTyping` includes unfinished drafts. */
  review(finishTyping?: boolean): MaybePromise<unknown>
  /** Fits values that came from memory to the schema. `isFirst` says that the schema may have changed since. */
  didRestore(isFirst: boolean): unknown
  /** Throws `invalid-state` if some value stays as a draft. */
  update(partial: unknown): MaybePromise<void>
  /** The parsed output. Throws `invalid-state` unless the whole form is valid. */
  parse(): MaybePromise<unknown>
  /** Whether any field holds a draft that the person has not finished. */
  isBeingTyped(): boolean
  /** Without any trace of a `persist: false` value. */
  censor(entries: Entries): Entries
}

export interface Form {
  owner: FormOwner
  /** Absent without a schema. */
  rules(): FormRules | undefined
  record(): FormRecord
  /** The record as it may be stored. */
  storable(): FormRecord
  mood(): FormMood
  /** While its values are being submitted, and once they have been. */
  isLocked(): boolean
  setMood(patch: Partial<FormMood>): void
  subscribe(listener: () => void): () => void
  getState(): PlainRecord
  /** Changes entries, and reports those whose value is different for it. */
  write(changed: Entries, by?: Author): void
  /** The app's update. */
  update(partial: unknown): MaybePromise<void>
  /** Rejects with `invalid-state` or `on-done-failed`. */
  submit(): Promise<void>
  setDone(isDone: boolean): void
}

/**
 * The code that understands schemas, once `installSchemaSupport` has run. Whatever can bring a schema in installs it,
 * so a page whose chat has no form loads none of it before the first paint.
 */
export const schemaSupport: {
  rulesFor?(form: Form, schema: Schema, last?: FormRules): FormRules
  /** Throws if the schema cannot be shown, or the state has a key that is no field. */
  check?(where: string, settings: FormSettings): void
} = {}

const plainEntries = (state: unknown): Entries =>
  mapValues((state ?? {}) as PlainRecord, (value) => ({ value, by: 'app' }))

export function createForm(owner: FormOwner): Form {
  const moods = createStore<FormMood>(() => ({ issues: [], previews: {} }))
  let ruled: { schema: Schema; rules?: FormRules } | undefined
  let opening: { given?: PlainRecord; rules?: FormRules; record: FormRecord } | undefined
  let early: { written: FormRecord; record: FormRecord } | undefined
  let state: { entries: Entries; rules?: FormRules; value: PlainRecord } | undefined
  let submission: Promise<void> | undefined

  function rules(): FormRules | undefined {
    const schema = owner.settings().stateSchema
    if (schema !== ruled?.schema || !ruled?.rules)
      ruled = schema && { schema, rules: schemaSupport.rulesFor?.(form, schema, ruled?.rules) }
    return ruled?.rules
  }

  /** Until the first write, `state` still fills empty fields, since the app's data may have arrived late. */
  function openingRecord(): FormRecord {
    const given = owner.settings().state
    const current = rules()
    if (!opening || opening.given !== given || opening.rules !== current) {
      const last = opening?.rules === current ? opening?.record : undefined
      const filled = Object.entries(last?.entries ?? {}).filter(([, { value }]) => value !== undefined)
      const entries = { ...(current?.toEntries ?? plainEntries)(given), ...Object.fromEntries(filled) }
      opening = { given, rules: current, record: last && isSame(entries, last.entries) ? last : { entries } }
    }
    return opening.record
  }

  function record(): FormRecord {
    const written = owner.read()
    if (!written?.isEarly) return written ?? openingRecord()
    if (early?.written !== written)
      early = {
        written,
        record: { isDone: written.isDone, entries: { ...openingRecord().entries, ...written.entries } },
      }
    return early.record
  }

  /** What a write adds to, and what is stored. */
  const ownRecord = (): FormRecord => (owner.isLoading?.() ? { entries: {}, ...owner.read(), isEarly: true } : record())

  function getState(): PlainRecord {
    const { entries } = record()
    const current = rules()
    if (state?.entries !== entries || state.rules !== current) {
      const value = current?.toState(entries) ?? mapValues(entries, (entry) => entry.value)
      // The same object for the same values, so that a keystroke does not look like a change.
      state = { entries, rules: current, value: state && isSame(state.value, value) ? state.value : value }
    }
    return state.value
  }

  function write(changed: Entries, by?: Author): void {
    const before = record()
    const paths = Object.keys(changed)
    if (!paths.length) return
    const own = ownRecord()
    owner.write({ ...own, entries: { ...own.entries, ...changed } })
    // What the model is still writing must not cover what somebody has just put there.
    const { previews } = moods.getState()
    if (paths.some((path) => path in previews))
      moods.setState({ previews: Object.fromEntries(Object.entries(previews).filter(([path]) => !(path in changed))) })
    const different = paths.filter((path) => !isSame(before.entries[path]?.value, changed[path]?.value))
    if (by && different.length) owner.didUpdate({ state: getState(), changed: different, by })
  }

  function setDone(isDone: boolean): void {
    submission = undefined
    if (isDone !== !!record().isDone) owner.write({ ...record(), isDone })
    moods.setState({ isSubmitting: false, wasAttempted: false, submitError: undefined })
  }

  async function complete(isCurrent: () => boolean): Promise<void> {
    const filled = owner.standIn?.() ?? form
    // A form that is refused at once is never locked, which would take the focus from whoever is in it.
    const parsing = (filled.rules()?.parse ?? filled.getState)()
    moods.setState({ isSubmitting: true, submitError: undefined })
    const output = await parsing
    try {
      await owner.onDone(output, canonical(filled.getState()))
    } catch (cause) {
      const submitError = new AgentError('on-done-failed', messageOf(cause), { cause })
      moods.setState({ submitError })
      throw submitError
    }
    // `onDone` may have started the skill afresh, and that new round is not done.
    if (isCurrent()) setDone(true)
    owner.didFinish?.()
  }

  function submit(): Promise<void> {
    if (record().isDone) return Promise.resolve()
    if (!submission) {
      // It starts once `submission` is set: committing the last draft may make a listener submit too.
      const started: Promise<void> = Promise.resolve()
        .then(() => complete(() => submission === started))
        .finally(() => {
          if (submission !== started) return
          submission = undefined
          moods.setState({ isSubmitting: false })
        })
      submission = started
    }
    return submission
  }

  const form: Form = {
    owner,
    rules,
    record,
    getState,
    write,
    submit,
    setDone,
    mood: moods.getState,
    setMood: moods.setState,
    storable() {
      const own = owner.read() ? ownRecord() : record()
      return { ...own, entries: rules()?.censor(own.entries) ?? own.entries }
    },
    isLocked() {
      const job = owner.job?.() ?? form
      return !!(job.record().isDone || job.mood().isSubmitting)
    },
    update: (partial) => (rules() ? rules()?.update(partial) : write(plainEntries(partial), 'app')),
    subscribe(listener) {
      const stops = [moods.subscribe(listener), owner.subscribe(listener)]
      return () => {
        for (const stop of stops) stop()
      }
    },
  }
  return form
}
