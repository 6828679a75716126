import { humanise } from '../../../core/humanise.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord } from '../../../core/plain-data.ts'
import { unquote } from '../../../core/reading/json.ts'
import type { CallWithResult } from '../turn.ts'
import type { FormContext } from './context.ts'
import type { Update } from './update.ts'

const MAX_VALUE_CHARS = 100
const MAX_CHOICES_TO_LIST = 12
const MAX_RESULT_CHARS = 300

/** A reply is shown as Markdown, in which what the person typed must stay text. */
const asText = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>~|]|\b_|_\b/g, '\\$&')

const shorten = (text: string): string =>
  text.length > MAX_VALUE_CHARS ? `${[...text].slice(0, MAX_VALUE_CHARS).join('')}…` : text

function inWords(context: FormContext, field: ModelField, value: unknown): string {
  const { phrases, form } = context
  if (Array.isArray(value)) return value.map((item) => inWords(context, field, item)).join(field.cells ? ' / ' : ', ')
  if (isRecord(value))
    return (field.cells ?? [])
      .flatMap((cell) => (cell.path in value ? inWords(context, cell, value[cell.path]) : []))
      .join(', ')
  if (field.kind === 'boolean') return value ? phrases.yes : phrases.no
  // With its weekday and its year, a date that was misread is easy to see.
  const day = field.kind.startsWith('date') && new Date(`${value}`.slice(0, 10))
  if (day && !Number.isNaN(+day))
    return `${day.toLocaleDateString(form.locale ?? 'en', { dateStyle: 'full', timeZone: 'UTC' })} ${`${value}`.slice(11, 16)}`.trim()
  return field.options?.find((option) => option.value === value)?.label ?? `${value ?? ''}`
}

const line = (context: FormContext, field: ModelField, value: unknown): string =>
  `${asText(field.title)}: ${asText(shorten(inWords(context, field, value)))}`

export function questionFor({ phrases }: FormContext, field: ModelField): string {
  const { kind, options, cells, isPrivate, description } = field
  const title = asText(field.title)
  const hint = description ?? cells?.map((cell) => cell.title).join(', ')
  const aside = hint && asText(hint.replace(/\.$/, ''))
  if (isPrivate || (kind === 'rows' && !cells)) return phrases.askToType(title)
  if (kind === 'boolean') return phrases.askYesOrNo(title, aside)
  if (!options || options.length > MAX_CHOICES_TO_LIST) return phrases.ask(title, aside)
  return phrases.askChoice(
    title,
    options.map(({ label }) => asText(label)),
  )
}

/** The form's values, with a request to confirm them. It is part of a reply only while nothing is missing. */
export const summaryOf = (context: FormContext): string =>
  context.phrases.confirm(
    context.form.fields.filter(({ value }) => value !== undefined).map((field) => line(context, field, field.value)),
  )

export const suggestionOf = (context: FormContext, field: ModelField): string => line(context, field, field.suggestion)

/** Two at a time, if their answers cannot be taken for each other. */
export function nextFields({ form }: FormContext): ModelField[] {
  const open = form.fields.filter(
    ({ isMissing, problem, refusal, isComposed }) => (isMissing || problem || refusal) && !isComposed,
  )
  const [first, ...rest] = open.toSorted((a, b) => +!!(b.refusal ?? b.problem) - +!!(a.refusal ?? a.problem))
  if (!first) return []
  const isAlone = ({ kind, isPrivate }: ModelField): boolean => !!isPrivate || kind === 'long-text' || kind === 'rows'
  const other = rest.find((field) => field.kind !== first.kind)
  const second = other && !isAlone(first) && !isAlone(other) && !first.refusal && other
  return second ? [first, second] : [first]
}

/** A tool's result as a line for the person, if it is short and plain enough to be one. */
export function resultInWords({ phrases }: FormContext, { name, result, isError }: CallWithResult): string | undefined {
  const title = asText(humanise(name))
  if (isError) return phrases.toolFailed(title, asText(shorten(result)))
  const parts = [unquote(result)].flat()
  const isPlain = result.length <= MAX_RESULT_CHARS && parts.length && parts.every((part) => typeof part !== 'object')
  return isPlain ? phrases.toolResult(title, asText(parts.join(', '))) : undefined
}

/**
 * What became of this turn's updates, and what is needed next. Every value in it is read back from the form, so it
 * cannot claim one that did not land.
 */
export function replyAbout(context: FormContext, updates: Update[], news: string[]): string {
  const { form, phrases } = context
  const sent = new Set(updates.flatMap(({ values }) => Object.keys(values)))
  const cleared = new Set(updates.flatMap(({ clear }) => clear))
  const touched = form.fields.filter(({ path, refusal }) => sent.has(path) && !refusal)
  const suggested = touched.filter(({ suggestion }) => suggestion !== undefined)
  const landed = touched.filter(({ value, suggestion }) => value !== undefined && suggestion === undefined)
  const copied = landed.filter(({ isComposed }) => !isComposed)
  const next = nextFields(context)
  const isComplete =
    !next.length && !suggested.length && !form.problem && !form.fields.some(({ isMissing }) => isMissing)

  const report = [
    !isComplete && copied.length && phrases.noted(copied.map((field) => line(context, field, field.value))),
    ...form.fields.map((field) => {
      const { path, value, refusal, problem, isComposed } = field
      const title = asText(field.title)
      if (refusal) return phrases.refused(title, asText(refusal))
      if (problem) return phrases.wrong(title, asText(problem))
      if (isComposed && landed.includes(field)) return phrases.written(title)
      return cleared.has(path) && value === undefined && phrases.cleared(title)
    }),
    form.problem && asText(form.problem),
  ]
  const unwritten = form.fields.find(({ isMissing, isComposed }) => isMissing && isComposed)
  const question = isComplete
    ? summaryOf(context)
    : suggested.length
      ? phrases.didYouMean(suggested.map((field) => suggestionOf(context, field)))
      : next.map((field) => questionFor(context, field)).join(' ') ||
        (unwritten ? phrases.askToType(asText(unwritten.title)) : phrases.askWhatToChange)
  return [report.filter(Boolean).join(' '), ...news, question].filter(Boolean).join('\n\n')
}
