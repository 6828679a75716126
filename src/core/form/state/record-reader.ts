import { filterValues, isSame, mapValues, type PlainRecord } from '../../plain-data.ts'
import type { FormOwner, FormRecord, FormRules } from './contract.ts'
import type { Entries, FieldEntry } from './entries.ts'

interface RecordReader {
  initial(): FormRecord
  shown(): FormRecord
  writable(): FormRecord
  /** Overrides are never saved, since the tab that wrote the entries may have a newer schema and still be open. */
  override(entries: Entries): void
  clearOverrides(paths?: string[]): void
  clearInitial(): void
}

export const plainEntries = (state: unknown): Entries =>
  mapValues((state ?? {}) as PlainRecord, (value) => ({ value, by: 'app' }))

/** Unlocks a record whose submitting page has gone, and notes that the outcome is unknown. */
export const recoverRecord = ({ submitter, ...record }: FormRecord): FormRecord =>
  submitter && !record.isDone ? { ...record, lostSubmission: submitter.id } : record

export function createRecordReader(owner: FormOwner, getRules: () => FormRules | undefined): RecordReader {
  const overrides = new Map<string, { stored?: FieldEntry; shown: FieldEntry }>()
  let lastInitial: { state?: PlainRecord; rules?: FormRules; record: FormRecord } | undefined
  let lastEarly: { stored: FormRecord; record: FormRecord } | undefined
  let lastShown: { stored: FormRecord; record: FormRecord } | undefined

  /** Until the first write, a new `state` option still fills empty fields, since the app's data may arrive late. */
  function initial(): FormRecord {
    const { state } = owner.settings()
    const rules = getRules()
    if (!lastInitial || lastInitial.state !== state || lastInitial.rules !== rules) {
      const last = lastInitial?.rules === rules ? lastInitial?.record : undefined
      const filled = filterValues(last?.entries ?? {}, ({ value }) => value !== undefined)
      const entries = { ...(rules?.toEntries ?? plainEntries)(state), ...filled }
      lastInitial = { state, rules, record: last && isSame(entries, last.entries) ? last : { entries } }
    }
    return lastInitial.record
  }

  function withInitial(): FormRecord {
    const stored = owner.read()
    if (!stored?.isEarly) return stored ?? initial()
    if (lastEarly?.stored !== stored) {
      const { isEarly, entries, ...rest } = stored
      lastEarly = { stored, record: { ...rest, entries: { ...initial().entries, ...entries } } }
    }
    return lastEarly.record
  }

  return {
    initial,
    writable: () => (owner.isLoading?.() ? { entries: {}, ...owner.read(), isEarly: true } : withInitial()),
    shown() {
      const record = withInitial()
      if (!overrides.size || record.isDone) return record
      if (lastShown?.stored !== record) {
        const entries = { ...record.entries }
        for (const [path, { stored, shown }] of overrides) if (isSame(stored, entries[path])) entries[path] = shown
        lastShown = { stored: record, record: { ...record, entries } }
      }
      return lastShown.record
    },
    override(changed) {
      const { entries } = withInitial()
      for (const [path, shown] of Object.entries(changed)) overrides.set(path, { stored: entries[path], shown })
      lastShown = undefined
    },
    clearOverrides(paths = [...overrides.keys()]) {
      for (const path of paths) overrides.delete(path)
    },
    clearInitial() {
      lastInitial = undefined
    },
  }
}
