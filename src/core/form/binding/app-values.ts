// Converts between an app's values, as its inputs hold them, and the JSON that a form holds.

import { dayOf, toLocalDateTime } from '../../local-time.ts'
import { memoize } from '../../memoize.ts'
import { isRecord, isSame, type PlainRecord } from '../../plain-data.ts'
import { type FileValue, isFileValue, withFileValues } from '../files/file-value.ts'
import { isBlank } from '../parsing/read-value.ts'
import { allFieldsOf, type Field, pathTo } from '../schema/field.ts'
import { unknownCellsOf } from '../schema/find-field.ts'
import { mapByField } from '../state/entries.ts'

const leavesIn = (field: Field, path: string): [string, Field][] =>
  field.fields ? allFieldsOf(field).flatMap((child) => leavesIn(child, pathTo(path, child.key))) : [[path, field]]

/** Every field that has an entry of its own, in every variant, by path. */
export const leavesOf = /* @__PURE__ */ memoize((root: Field) => new Map(leavesIn(root, '')))

export const valueAt = (values: unknown, path: string): unknown =>
  path.split('.').reduce((parent, key) => (parent as PlainRecord | undefined)?.[key], values)

/** A copy with new values at some paths. Each object on the way is copied once, however many of its keys change. */
export function withValuesAt(values: PlainRecord, changes: [path: string, value: unknown][]): PlainRecord {
  const copy = { ...values }
  const copies = new Set<unknown>()
  for (const [path, value] of changes) {
    const keys = path.split('.')
    let parent = copy
    for (const key of keys.slice(0, -1)) {
      const child = parent[key]
      if (!copies.has(child)) parent[key] = isRecord(child) ? { ...child } : {}
      parent = parent[key] as PlainRecord
      copies.add(parent)
    }
    parent[keys.at(-1) as string] = value
  }
  return copy
}

/** An empty number input gives NaN, an empty date input an invalid date, and an unticked declaration false. */
const isEmptyInput = ({ meta, item }: Field, value: unknown): boolean =>
  isBlank(value) ||
  Number.isNaN(value instanceof Date ? value.getTime() : value) ||
  (value === false && (meta.const === true || !!item))

/** A copy of an app's value as JSON, without the keys that the schema lacks. Undefined if it is empty. */
export function fromApp(field: Field, value: unknown): unknown {
  const raw = mapByField(field, value, (part, held) => {
    const given = part.fields ? held : withFileValues(part, held)
    if (isEmptyInput(part, given)) return undefined
    if (!(given instanceof Date)) return given
    return part.kind === 'date' ? dayOf(given) : given.toJSON()
  })
  return Array.isArray(raw) && !raw.length ? undefined : raw
}

/** What an app's own values have shown about how it holds each field. */
export interface AppHabits {
  learn(field: Field, value: unknown): void
  /** A form's value, as the app would hold it. */
  toApp(field: Field, value: unknown): unknown
}

/** Without an example from the app, an empty field gets the value that keeps a React input controlled. */
export function defaultBlankOf({ kind, item, meta, isDate, empty }: Field): unknown {
  if (item) return []
  if (kind === 'file') return null
  if (meta.type === 'string' && !isDate) return ''
  return empty === null ? null : undefined
}

/** Rows are the same one if their first cells agree, or most of their cells do. */
function resembles(item: Field, old: PlainRecord, row: PlainRecord): boolean {
  const keys = allFieldsOf(item)
    .map(({ key }) => key)
    .filter((key) => old[key] !== undefined || row[key] !== undefined)
  const same = keys.filter((key) => isSame(old[key], row[key]))
  return same.length > 0 && (same[0] === keys[0] || same.length > keys.length / 2)
}

/** Finds each row's counterpart among the app's rows, whose ids and other keys outside the schema it must keep. */
function matchRows(item: Field, appRows: unknown[], rows: unknown[]): (PlainRecord | undefined)[] {
  const unmatched = new Set(
    appRows
      .filter((row) => isRecord(row) && Object.keys(unknownCellsOf(item, row)).length)
      .map((row) => ({ row: row as PlainRecord, cells: fromApp(item, row) as PlainRecord })),
  )
  function take(row: unknown, test: (old: PlainRecord, row: PlainRecord) => boolean): PlainRecord | undefined {
    if (!isRecord(row)) return undefined
    for (const old of unmatched) if (test(old.cells, row) && unmatched.delete(old)) return old.row
  }
  const exact = rows.map((row) => take(row, isSame))
  return exact.map((match, index) => match ?? take(rows[index], (old, row) => resembles(item, old, row)))
}

export function createAppHabits(
  blankOf: (field: Field) => unknown,
  fileOf: (value: FileValue) => File | undefined,
): AppHabits {
  const blanks = new WeakMap<Field, unknown>()
  const datesAsText = new WeakSet<Field>()
  const appRows = new WeakMap<Field, unknown[]>()

  function note(field: Field, value: unknown): unknown {
    const isEmpty = isEmptyInput(field, value)
    // A checkbox that the app starts at false has no other way to be empty.
    if (value !== undefined && (isEmpty || value === false) && !field.item && !(value instanceof Date))
      blanks.set(field, typeof value === 'string' || Number.isNaN(value) ? '' : value)
    // A native date input takes text, even if the app reads a `Date` from it.
    if (field.isDate && (typeof value === 'string' || (value instanceof Date && isEmpty))) datesAsText.add(field)
    return value
  }

  function toApp(field: Field, value: unknown, old?: unknown): unknown {
    const { item, isDate, kind } = field
    if (value === undefined || value === null) {
      if (field.fields) return undefined
      return blanks.has(field) ? blanks.get(field) : datesAsText.has(field) ? '' : blankOf(field)
    }
    if (item && Array.isArray(value)) {
      const matches = item.fields ? matchRows(item, Array.isArray(old) ? old : [], value) : []
      return value.map((row, index) => toApp(item, row ?? (item.fields && {}), matches[index]))
    }
    if (field.fields && isRecord(value)) {
      const known = isRecord(old) ? old : {}
      const cells = allFieldsOf(field).map((cell) => [cell.key, toApp(cell, value[cell.key], known[cell.key])])
      return { ...unknownCellsOf(field, known), ...Object.fromEntries(cells) }
    }
    if (isFileValue(value)) return fileOf(value) ?? null
    if (!isDate || typeof value !== 'string') return value
    if (datesAsText.has(field)) return kind === 'date' ? value : toLocalDateTime(value)
    return new Date(value)
  }

  return {
    learn(field, value) {
      mapByField(field, value, note)
      // An app may change its rows in place, so they are copied.
      if (Array.isArray(value))
        appRows.set(
          field,
          value.map((row) => (isRecord(row) ? { ...row } : row)),
        )
    },
    toApp: (field, value) => toApp(field, value, appRows.get(field)),
  }
}
