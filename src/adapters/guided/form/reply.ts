import { humanise } from '../../../core/humanise.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord } from '../../../core/plain-data.ts'
import { unquote } from '../../../core/reading/json.ts'
import { perLocale } from '../../../core/reading/per-locale.ts'
import { toListItems } from '../phrases.ts'
import type { CallWithResult } from '../turn.ts'
import type { FormContext } from './context.ts'
import { labelIn } from './searchable.ts'
import type { Update } from './update.ts'

const MAX_VALUE_CHARS = 100
const MAX_CHOICES_TO_LIST = 12
const MAX_RESULT_CHARS = 300

/** Escapes Markdown, since replies quote what the user typed. */
const asText = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>~|]|\b_|_\b/g, '\\$&')

const shorten = (text: string): string =>
  text.length > MAX_VALUE_CHARS ? `${[...text].slice(0, MAX_VALUE_CHARS).join('')}…` : text

const fullDateFormat = perLocale((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'full', timeZone: 'UTC' }))

function inWords(context: FormContext, field: ModelField, value: unknown): string {
  const { phrases, form } = context
  // Each item takes a character at least, so later ones would be cut off anyway.
  if (Array.isArray(value))
    return value
      .slice(0, MAX_VALUE_CHARS)
      .map((item) => inWords(context, field, item))
      .join(field.cells ? ' / ' : ', ')
  if (isRecord(value))
    return (field.cells ?? [])
      .flatMap((cell) => (cell.path in value ? inWords(context, cell, value[cell.path]) : []))
      .join(', ')
  if (field.kind === 'boolean') return value ? phrases.yes : phrases.no
  // With its weekday and its year, a date that was misread is easy to see.
  const day = field.kind.startsWith('date') && new Date(`${value}`.slice(0, 10))
  if (day && !Number.isNaN(day.getTime())) {
    const date = fullDateFormat(form.locale ?? 'en').format(day)
    return `${date} ${String(value).slice(11, 16)}`.trim()
  }
  if (field.currency && typeof value === 'number')
    return value.toLocaleString(form.locale ?? 'en', {
      style: 'currency',
      currency: field.currency,
      maximumFractionDigits: 20,
    })
  return labelIn(field, value) ?? `${value ?? ''}`
}

const line = (context: FormContext, field: ModelField, value: unknown): string =>
  `${asText(field.title)}: ${asText(shorten(inWords(context, field, value)))}`

export function questionFor({ phrases }: FormContext, field: ModelField): string {
  const { kind, matches, options = matches?.length ? matches : undefined, cells, isPersonOnly, description } = field
  const title = asText(field.title)
  const hint = description ?? cells?.map((cell) => cell.title).join(', ')
  const aside = hint && asText(hint.replace(/\.$/, ''))
  if (isPersonOnly || (kind === 'rows' && !cells)) return phrases.askToType(title)
  if (kind === 'file') return phrases.askForFile(title)
  if (kind === 'boolean') return phrases.askYesOrNo(title, aside)
  if (!options || options.length > MAX_CHOICES_TO_LIST) return phrases.ask(title, aside)
  const labels = options.map(({ label }) => asText(label))
  return phrases.askChoice(title, labels)
}

export const summaryOf = (context: FormContext): string =>
  context.phrases.confirm(
    context.form.fields.filter(({ value }) => value !== undefined).map((field) => line(context, field, field.value)),
  )

export const suggestionOf = (context: FormContext, field: ModelField): string => line(context, field, field.suggestion)

/** The fields to ask for next: two at a time if their answers cannot be confused, and otherwise one. */
export function nextFields({ form }: FormContext): ModelField[] {
  const open = form.fields.filter(
    ({ isMissing, problem, refusal, isComposed }) => (isMissing || problem || refusal) && !isComposed,
  )
  const faulty = open.filter(({ refusal, problem }) => refusal ?? problem)
  const [first, ...rest] = new Set([...faulty, ...open])
  if (!first) return []
  const isAlone = ({ kind, isPersonOnly }: ModelField): boolean =>
    !!isPersonOnly || kind === 'long-text' || kind === 'rows' || kind === 'file'
  const second = rest.find((field) => field.kind !== first.kind)
  return second && !isAlone(first) && !isAlone(second) && !first.refusal && !first.matches?.length
    ? [first, second]
    : [first]
}

export const isFilled = (context: FormContext): boolean =>
  !nextFields(context).length && !context.form.problem && !context.form.fields.some(({ isMissing }) => isMissing)

export function resultInWords({ phrases }: FormContext, { name, result, isError }: CallWithResult): string | undefined {
  const title = asText(humanise(name))
  if (isError) return phrases.toolFailed(title, asText(shorten(result)))
  const parts = [unquote(result)].flat()
  const isPlain = result.length <= MAX_RESULT_CHARS && parts.length && parts.every((part) => typeof part !== 'object')
  return isPlain ? phrases.toolResult(title, asText(toListItems(parts.map(String)).join(', '))) : undefined
}

/**
 * Says what became of this turn's updates, and asks for what is needed next. Every value is read back from the form,
 * so the reply cannot claim a value that was not set.
 */
export function replyAbout(context: FormContext, updates: Update[], notices: string[]): string {
  const { form, phrases } = context
  const sent = new Set(updates.flatMap(({ values }) => Object.keys(values)))
  const cleared = new Set(updates.flatMap(({ clear }) => clear))
  const touched = form.fields.filter(({ path, refusal }) => sent.has(path) && !refusal)
  const suggested = touched.filter(({ suggestion }) => suggestion !== undefined)
  const accepted = touched.filter(({ value, suggestion }) => value !== undefined && suggestion === undefined)
  const copied = accepted.filter(({ isComposed }) => !isComposed)
  const next = nextFields(context)
  const isComplete = !suggested.length && isFilled(context)

  const report = [
    (!isComplete || form.review) &&
      copied.length &&
      phrases.noted(copied.map((field) => line(context, field, field.value))),
    ...form.fields.map((field) => {
      const { path, value, refusal, problem, isComposed } = field
      const title = asText(field.title)
      // The question that follows offers the matches.
      if (field.matches?.length && next.includes(field)) return false
      if (refusal) return phrases.refused(title, asText(refusal))
      if (problem) return phrases.wrong(title, asText(problem))
      if (isComposed && accepted.includes(field)) return phrases.written(title)
      return cleared.has(path) && value === undefined && phrases.cleared(title)
    }),
    form.problem && asText(form.problem),
  ]
  const unwritten = form.fields.find(({ isMissing, isComposed }) => isMissing && isComposed)
  const closing = (): string => (form.review ? (form.reviewMessage ?? phrases.review) : summaryOf(context))
  const question = isComplete
    ? closing()
    : suggested.length
      ? phrases.didYouMean(suggested.map((field) => suggestionOf(context, field)))
      : next.map((field) => questionFor(context, field)).join(' ') ||
        (unwritten ? phrases.askToType(asText(unwritten.title)) : phrases.askWhatToChange)
  return [report.filter(Boolean).join(' '), ...notices, question].filter(Boolean).join('\n\n')
}
