import type { Facts } from '../model/message.ts'
import type { PlainRecord } from '../plain-data.ts'
import { toWallClock } from '../wall-clock.ts'
import { assemble, rebuild, slotsOf, valueIn } from './entries.ts'
import { allFieldsOf, type Field } from './field.ts'
import type { Form } from './form.ts'
import { groupIssues } from './issue.ts'
import { privatePartOf, withoutPrivate } from './privacy.ts'
import { redact } from './redact.ts'
import { listIssues } from './validation.ts'

const FORMATS: Partial<Record<Field['kind'], string>> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM, 24-hour',
  'date-time': "YYYY-MM-DDTHH:MM, on the person's own clock",
  email: 'an email address',
  url: 'a URL',
}

const LIMITS = ['minimum', 'maximum', 'minItems', 'maxItems', 'maxLength']

const squash = (text: unknown): string => `${text}`.replace(/[\s_]/g, '').toLowerCase()

/** A JSON Schema for updating a field: nothing required, nothing private, and only keywords that every provider takes. */
export function updateSchemaOf(field: Field, note?: string): PlainRecord {
  const { kind, key, title, options, item, meta } = field
  const labels = options?.filter(({ value, label }) => squash(value) !== squash(label))
  const description = [
    squash(title) !== squash(key) && title,
    field.description,
    FORMATS[kind],
    kind === 'text' && meta.pattern && !meta.format && `Matches ${meta.pattern}`,
    kind === 'choice' && labels?.map(({ value, label }) => `${value} means ${label}`).join(', '),
    kind === 'list' && 'Send the whole list',
    note,
  ]
    .filter(Boolean)
    .join('. ')
  const schema: PlainRecord = { type: kind === 'number' || kind === 'boolean' ? meta.type : 'string' }
  if (description) schema.description = description
  for (const limit of LIMITS) if (Math.abs(meta[limit] as number) < Number.MAX_SAFE_INTEGER) schema[limit] = meta[limit]

  if (item) return { ...schema, type: 'array', items: updateSchemaOf(item) }
  if (options) {
    const types = new Set(options.map(({ value }) => typeof value))
    return { ...schema, type: types.size > 1 ? [...types] : [...types][0], enum: options.map(({ value }) => value) }
  }
  if (kind !== 'group') return schema

  const properties: Record<string, PlainRecord> = {}
  for (const child of allFieldsOf(field)) {
    if (child.isPrivate) continue
    const when = field.variants
      ?.filter(({ fields }) => fields.some((own) => own.key === child.key))
      .flatMap((variant) => variant.when)
    const own = updateSchemaOf(
      child,
      when?.length ? `Only when ${field.fields?.[0]?.key} is ${when.join(' or ')}` : undefined,
    )
    const namesake =
      Object.hasOwn(properties, child.key) && JSON.stringify(properties[child.key]) !== JSON.stringify(own)
    properties[child.key] = namesake ? { anyOf: [properties[child.key], own] } : own
  }
  return { ...schema, type: 'object', properties }
}

/** A value as the model sees it: nothing private, and moments on the clock that it is asked to write them on. */
const jsonOf = (field: Field, value: unknown): string =>
  JSON.stringify(
    rebuild(field, withoutPrivate(field, value), ({ kind }, held) =>
      kind === 'date-time' && typeof held === 'string' ? toWallClock(held) : held,
    ),
  )

/** The state without its private values, as JSON. Empty if there is none. */
export function publicStateOf(form: Form): string {
  const root = form.rules()?.root
  const json = root ? jsonOf(root, assemble(root, form.record().entries)) : JSON.stringify(form.getState())
  return json && json !== '{}' ? json : ''
}

/** What the model should know of a form that it is filling. */
export function factsOf(form: Form, root: Field): Facts {
  const { entries } = form.record()
  const { issues } = form.mood()
  const issuesAt = groupIssues(issues)
  const general = new Set(issues.filter((issue) => !issue.isMissing && issue.isRefinement))
  const nameOf = (path: string): string => {
    const hidden = privatePartOf(root, path)
    return hidden === undefined ? path : `${hidden} (private: the person types it in the form)`
  }
  const facts: Facts = {}
  const needed: string[] = []
  const wrong: string[] = []
  for (const { path, field, isNeeded } of slotsOf(root, entries)) {
    const value = valueIn(entries, path, field)
    const own = issuesAt(path)
    const objections = own.filter(({ isMissing }) => !isMissing)
    for (const issue of own) general.delete(issue)
    const name = nameOf(path)
    if (value !== undefined) {
      const shown = field.isPrivate ? '(private, filled in)' : jsonOf(field, value)
      facts[`Form field ${privatePartOf(root, path) ?? path}`] =
        entries[path]?.by === 'person' ? `${shown} (entered by the person)` : shown
    }
    if (objections.length) wrong.push(field.isPrivate ? name : listIssues(objections))
    else if (value === undefined ? isNeeded || own.some((issue) => issue.isRefinement) : own.length)
      needed.push(value === undefined || field.isPrivate ? name : own.map((issue) => nameOf(issue.path)).join(', '))
  }
  facts['To correct'] = redact(form, [...new Set(wrong), listIssues([...general])].join(' ').trim())
  facts['Still needed'] = [...new Set(needed)].join(', ') || 'nothing'
  return facts
}
