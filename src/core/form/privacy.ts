import { isRecord, isSame, mapValues } from '../plain-data.ts'
import { type Entries, type Entry, rebuild } from './entries.ts'
import { allFieldsOf, type Field, pathTo } from './field.ts'

export const withoutPrivate = (field: Field, value: unknown): unknown =>
  rebuild(field, value, (part, held) => (part.isPrivate ? undefined : held))

/** Every private text and number in a value, to be kept out of messages that might quote them. */
export function secretsIn(field: Field, value: unknown): string[] {
  const secrets: string[] = []
  rebuild(field, value, (part, held) => {
    if (part.isPrivate && (typeof held === 'string' || typeof held === 'number')) secrets.push(`${held}`)
    return held
  })
  return secrets
}

/**
 * The model writes a list whole without seeing its private cells. Each row that has some passes them to the one new
 * row that keeps its public cells. If a row has no such heir, `isComplete` is false and the person must decide.
 */
export function keepPrivateCells(
  list: Field,
  before: unknown,
  after: unknown,
): { value: unknown; isComplete: boolean } {
  const { item } = list
  if (!item || !Array.isArray(before)) return { value: after, isComplete: true }
  const rows: unknown[] = Array.isArray(after) ? [...after] : []
  const taken = new Set<number>()
  let isComplete = true
  for (const row of before) {
    const seen = withoutPrivate(item, row)
    if (!isRecord(row) || isSame(seen, row)) continue
    const cells = Object.entries(seen as object)
    const heir = rows.findIndex(
      (next, index) => !taken.has(index) && isRecord(next) && cells.every(([key, cell]) => isSame(cell, next[key])),
    )
    taken.add(heir)
    if (heir < 0) isComplete = false
    else rows[heir] = { ...(rows[heir] as object), ...row }
  }
  return { value: after && rows, isComplete }
}

/** The entries as they may be stored: without any trace of a `persist: false` value, in any variant. */
export function withoutTransient(field: Field, entries: Entries, path = ''): Entries {
  if (field.kind === 'group')
    return allFieldsOf(field).reduce((kept, child) => withoutTransient(child, kept, pathTo(path, child.key)), entries)
  const hasTransient = (part: Field): boolean =>
    part.isTransient || (part.item ? [part.item] : allFieldsOf(part)).some(hasTransient)
  const { [path]: entry, ...others } = hasTransient(field) ? entries : {}
  if (!entry) return entries
  if (field.isTransient) return others

  const strip = (value: unknown): unknown =>
    rebuild(field, value, (part, held) => (part.isTransient ? undefined : held))
  const clean = ({ draft, previous, by, ...values }: Entry): Entry => ({
    ...mapValues(values, strip),
    by,
    draft: draft && { ...draft, raw: strip(draft.raw) },
    previous: previous && clean(previous),
  })
  return { ...others, [path]: clean(entry) }
}
