import { createStore } from 'zustand/vanilla'
import { AgentError } from '../../error.ts'
import type { Schema } from '../../model/schema.ts'
import { filterValues, isSame, mapValues, type PlainRecord } from '../../plain-data.ts'
import type { MaybePromise } from '../../promises.ts'
import type { Form, FormOwner, FormRules, FormUiState } from './contract.ts'
import type { Author, Entries } from './entries.ts'
import { createRecordReader, plainEntries } from './record-reader.ts'

function isLocked(form: Form): boolean {
  const submitted = form.owner.completionForm?.() ?? form
  const { isDone, submitter } = submitted.record()
  return !!(isDone || submitter || submitted.uiState().isSubmitting)
}

function updateFromApp(form: Form, partial: unknown): MaybePromise<void> {
  const rules = form.rules()
  if (!rules) return form.write(plainEntries(partial), 'app')
  const { isDone, submitter } = form.record()
  // `onDone` may update its own form, since refusing would fail `onDone` after it has had its effect.
  if ((isDone && !form.owner.outlivesSubmit) || (submitter && !form.uiState().isSubmitting))
    throw new AgentError('invalid-state', 'The form has been submitted. Call reset to start a new record.')
  return rules.update(partial)
}

/** Equal values keep the same state object, so that a keystroke in a draft does not look like a change. */
function createStateSelector(): (form: Form) => PlainRecord {
  let last: { entries: Entries; files: unknown; rules?: FormRules; value: PlainRecord } | undefined
  return (form) => {
    const rules = form.rules()
    const { entries, files } = form.record()
    if (last?.entries !== entries || last.files !== files || last.rules !== rules) {
      const value = rules?.toState(entries) ?? mapValues(entries, (entry) => entry.value)
      last = { entries, files, rules, value: last && isSame(last.value, value) ? last.value : value }
    }
    return last.value
  }
}

export function createForm(owner: FormOwner): Form {
  const uiStore = createStore<FormUiState>(() => ({ issues: [], previews: {} }))
  const records = createRecordReader(owner, rules)
  const selectState = createStateSelector()
  let cached: { schema: Schema; rules?: FormRules } | undefined
  let resets = 0
  let round = owner.read()?.round

  function rules(): FormRules | undefined {
    const schema = owner.settings().stateSchema
    if (schema !== cached?.schema || !cached?.rules) {
      const last = cached?.rules
      cached = schema && { schema, rules: owner.createRules(form, schema, last) }
      if (cached?.rules !== last) records.clearOverrides()
    }
    return cached?.rules
  }

  function write(changed: Entries, by?: Author): void {
    const before = records.shown()
    const paths = Object.keys(changed)
    if (!paths.length) return
    const base = records.writable()
    records.clearOverrides(paths)
    owner.write({ ...base, entries: { ...base.entries, ...changed } })
    // A value that the model is streaming must not hide the value that was just written.
    const { previews } = uiStore.getState()
    if (paths.some((path) => path in previews))
      uiStore.setState({ previews: filterValues(previews, (_, path) => !(path in changed)) })
    const different = paths.filter((path) => !isSame(before.entries[path]?.value, changed[path]?.value))
    if (by && different.length) owner.didUpdate({ state: form.getState(), changed: different, by })
  }

  owner.subscribe(() => {
    if (round === owner.read()?.round) return
    round = owner.read()?.round
    form.reset()
  })

  const form: Form = {
    owner,
    rules,
    write,
    record: records.shown,
    uiState: uiStore.getState,
    setUiState: uiStore.setState,
    getState: () => selectState(form),
    isLocked: () => isLocked(form),
    countResets: () => resets,
    recordId: () => `${owner.id?.() ?? ''}${records.shown().round ?? ''}`,
    update: (partial) => updateFromApp(form, partial),
    updateRecord: (change) => owner.write({ ...records.writable(), ...change }),
    override(changed) {
      if (!Object.keys(changed).length) return
      records.override(changed)
      uiStore.setState({})
    },
    startOver(entries) {
      const { round: last = 0, finishedAfter } = records.shown()
      records.clearInitial()
      owner.write({ entries: entries ?? records.initial().entries, round: last + 1, finishedAfter })
    },
    reset() {
      resets++
      form.submission = undefined
      records.clearInitial()
      records.clearOverrides()
      uiStore.setState({ issues: [], previews: {}, editing: uiStore.getState().editing }, true)
    },
    storable() {
      const record = owner.read() ? records.writable() : records.initial()
      return { ...record, entries: rules()?.withoutTransient(record.entries) ?? record.entries }
    },
    subscribe(listener) {
      const stops = [uiStore.subscribe(listener), owner.subscribe(listener)]
      return () => {
        for (const stop of stops) stop()
      }
    },
  }
  return form
}
