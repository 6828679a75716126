import { isRecord, mapValues } from '../plain-data.ts'
import { type Entries, type Entry, rebuild } from './entries.ts'
import { allFieldsOf, type Field, holds, pathTo } from './field.ts'

const partsOf = (field: Field): Field[] => (field.item ? [field.item] : allFieldsOf(field))

/** Variants share the value under a key, so one that is private in any variant is private in all. */
export function shareMarks(union: Field): Field {
  function share(parents: Field[]): void {
    const byKey = new Map<string, Field[]>()
    for (const part of parents.flatMap(partsOf)) if (!byKey.get(part.key)?.push(part)) byKey.set(part.key, [part])
    for (const namesakes of byKey.values()) {
      const related = [...parents, ...namesakes]
      const isPrivate = related.some((field) => field.isPrivate)
      const isTransient = related.some((field) => field.isTransient)
      for (const field of namesakes) Object.assign(field, { isPrivate, isTransient })
      share(namesakes)
    }
  }
  share([union])
  return union
}

/** A value without its marked parts. What has the wrong shape to be looked into, and might hold one, goes too. */
const without = (mark: 'isPrivate' | 'isTransient', field: Field, value: unknown): unknown =>
  rebuild(field, value, (part, held) => {
    const isOpen = part.item ? Array.isArray(held) : part.fields ? isRecord(held) : false
    return part[mark] || (!isOpen && holds(part, (inner) => inner[mark])) ? undefined : held
  })

export const withoutPrivate = (field: Field, value: unknown): unknown => without('isPrivate', field, value)

/** Whether a path within a field, such as `0.passport` within a list, leads to something private. */
export function isPrivateAt(field: Field, path: string): boolean {
  const [key, ...rest] = path.split('.')
  const inside = partsOf(field).filter((part) => field.item || part.key === key)
  return field.isPrivate || (!!path && inside.some((part) => isPrivateAt(part, rest.join('.'))))
}

/** Every private text and number in a value, to be kept out of messages that might quote them. */
export function secretsIn(field: Field, value: unknown): string[] {
  const secrets: string[] = []
  rebuild(field, value, (part, held) => {
    if (part.isPrivate && (typeof held === 'string' || typeof held === 'number')) secrets.push(`${held}`)
    return held
  })
  return secrets
}

/** The entries as they may be stored: without any trace of a `persist: false` value, in any variant. */
export function withoutTransient(root: Field, entries: Entries): Entries {
  const isTransient = (field: Field): boolean => field.isTransient
  if (!holds(root, isTransient)) return entries
  const kept = { ...entries }

  function censor(field: Field, path: string): void {
    const strip = (value: unknown): unknown => without('isTransient', field, value)
    const clean = ({ draft, previous, by, ...values }: Entry): Entry => ({
      ...mapValues(values, strip),
      by,
      draft: draft && { ...draft, raw: strip(draft.raw) },
      previous: previous && clean(previous),
    })
    const entry = kept[path]
    if (field.isTransient) delete kept[path]
    if (field.fields) for (const child of allFieldsOf(field)) censor(child, pathTo(path, child.key))
    else if (entry && !field.isTransient && holds(field, isTransient)) kept[path] = clean(entry)
  }

  censor(root, '')
  return kept
}
