import { isRecord } from '../plain-data.ts'
import { readBoolean } from '../reading/boolean.ts'
import { dateOptionsOf } from '../reading/date-options.ts'
import { unquote } from '../reading/json.ts'
import type { Readers } from '../reading/reading.ts'
import { dayOf } from '../wall-clock.ts'
import { type Field, fieldsOf, isNeeded, pathTo } from './field.ts'
import { type Issue, type ProblemCode, problemAt } from './issue.ts'
import { findChoice, findField } from './names.ts'

type Read = { value: unknown } | { problem: ProblemCode }

const MAX_ITEMS = 10_000

/** The first spelling of a value that the field's pattern takes, since zod's ISO types differ in zone and precision. */
const spell = ({ meta }: Field, spellings: string[]): Read => ({
  value: spellings.find((spelling) => RegExp((meta.pattern as string) ?? '').test(spelling)) ?? spellings[0],
})

const precisionsOf = (time: string): string[] => [
  time,
  `${time}:00`,
  `${time}.000`,
  `${time}:00.000`,
  time.replace(/\.0+$/, ''),
  time.replace(/:00(\.0+)?$/, ''),
]

function readMoment(field: Field, text: string, readers: Readers): Read {
  const reading = readers.dateTime(text)
  if ('problem' in reading) return reading
  const { date, time, zone = '' } = reading.value
  // With no zone written, it is the clock on the person's wall.
  const instant = new Date(`${date}T${time}${zone}`).toJSON()
  if (!instant) return { problem: 'not-a-date' }
  if (field.isDate) return { value: instant }
  const inUtc = precisionsOf(instant.slice(11, -1).replace('.000', '')).map((utc) => `${instant.slice(0, 11)}${utc}Z`)
  return spell(field, [...precisionsOf(time).map((written) => `${date}T${written}${zone}`), ...inUtc])
}

function readScalar(field: Field, raw: unknown, readers: Readers): Read {
  const { kind } = field
  const given = raw instanceof Date ? (kind === 'date' ? dayOf(raw) : raw.toJSON()) : raw
  const text = typeof given === 'object' ? '' : String(given ?? '').trim()
  switch (kind) {
    case 'number':
      return Number.isFinite(given) ? { value: given } : readers.number(text)
    case 'boolean': {
      const value = readBoolean(text)
      return value === undefined ? { problem: 'not-a-boolean' } : { value }
    }
    case 'choice':
      return findChoice(field.options ?? [], text) ?? { problem: 'not-a-choice' }
    case 'date':
      return readers.date(text, dateOptionsOf(`${field.title} ${field.description} ${field.meta.autoComplete}`))
    case 'time': {
      const reading = readers.time(text)
      return 'value' in reading ? spell(field, precisionsOf(reading.value)) : reading
    }
    case 'date-time':
      return readMoment(field, text, readers)
    case 'url':
      if (/^[\w-]+(\.[\w-]+)+([/?#]|$)/.test(text)) return { value: `https://${text}` }
  }
  // JSON has already rounded a number this long, so its digits cannot be trusted as an id.
  const isRounded = typeof given === 'number' && Math.abs(given) > Number.MAX_SAFE_INTEGER
  return text && !isRounded ? { value: text } : { problem: 'not-text' }
}

export const isBlank = (raw: unknown): boolean =>
  raw === undefined || raw === null || (typeof raw === 'string' && !raw.trim())

/** Turns what was typed or sent into the field's own JSON value, and adds to `problems` what it cannot read. */
export function readValue(field: Field, raw: unknown, path: string, readers: Readers, problems: Issue[]): unknown {
  if (isBlank(raw)) return undefined
  const refuse = (code: ProblemCode): unknown => {
    problems.push(problemAt(path, code))
    return raw
  }

  if (field.item) {
    const given = unquote(raw)
    const isJoined =
      field.kind === 'choices' && typeof given === 'string' && 'problem' in readScalar(field.item, given, readers)
    const rows = isJoined ? given.split(/[,;]/) : [given].flat()
    if (rows.length > MAX_ITEMS) return refuse('too-many')
    // A list that may be left out, but not be empty, is left out when its last item goes.
    if (!rows.length && field.meta.minItems && !isNeeded(field)) return undefined
    const items = rows.map((row, index) => readValue(field.item as Field, row, pathTo(path, index), readers, problems))
    // A blank row stays as null, so that the rows after it keep their places.
    return field.kind === 'list'
      ? items.map((item) => item ?? null)
      : [...new Set(items)].filter((item) => !isBlank(item))
  }

  if (field.kind === 'group') {
    const given = unquote(raw)
    const filled = isRecord(given) ? Object.entries(given).filter(([, cell]) => !isBlank(cell)) : undefined
    const cellsIn = (fields: Field[]): Map<Field | undefined, unknown> =>
      new Map(filled?.map(([name, cell]) => [findField(fields, name), cell]))
    const read = (child: Field, cell: unknown, found: Issue[]): unknown =>
      readValue(child, cell, pathTo(path, child.key), readers, found) ?? child.default
    const fields = fieldsOf(field, (tag) => read(tag, cellsIn([tag]).get(tag), []))
    const cells = cellsIn(fields)
    // A row with none of the right keys would land as an empty one.
    if (!filled || (cells.size === 1 && cells.has(undefined) && !field.variants)) return refuse('not-a-group')
    if (!filled.length && field.key && !isNeeded(field)) return undefined
    const parts = fields.map((child) => [child.key, read(child, cells.get(child), problems)])
    return Object.fromEntries(parts.filter(([, part]) => part !== undefined))
  }

  const reading = readScalar(field, raw, readers)
  return 'value' in reading ? reading.value : refuse(reading.problem)
}
