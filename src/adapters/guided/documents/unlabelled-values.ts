import type { ModelField } from '../../../core/model/model-form.ts'
import { findTextSpans } from '../form/candidates/text-spans.ts'
import { phoneNumbersIn } from '../form/candidates/texts.ts'
import type { FormContext } from '../form/context.ts'
import { extract, type Question, wordsOfAnswer } from '../form/extract.ts'
import { cuesOf, type FieldCues } from '../form/field-cues.ts'
import { suggest, type Update } from '../form/update.ts'
import type { Step } from '../model.ts'
import { findMentions, MAX_MESSAGE_CHARS } from '../text/mentions.ts'
import { toUtterance } from '../text/words.ts'

const MAX_QUESTIONS = 8

/** Headings start with capitals too, so a name has no small word but those of "Ana de la Cruz" or "Bank of York". */
const NOT_IN_A_NAME = /[:;]| (?!(de|la|da|di|du|van|von|der|of) )\p{Ll}/u

const squash = (text: unknown): string => `${text}`.toLowerCase().replace(/\s+/g, ' ')

/** The start of each document, as sentences, which is what the model's examples look like. */
const proseOf = ({ turn: { documents } }: FormContext): string =>
  documents
    .map(({ text }) => text.slice(0, MAX_MESSAGE_CHARS / documents.length))
    .join('\n')
    .replaceAll('\t', ': ')
    // With its capital, it would count as a part of the name after it.
    .replace(/^Dear /gm, 'dear ')
    .replace(/\.?\n+/g, '. ')

/** Returns a function that lists the words of a text that could be a field's value. */
function candidatesIn(
  { readers, jobWords }: FormContext,
  text: string,
  hasDateTime: boolean,
): (cue: FieldCues) => string[] {
  const said = toUtterance(text)
  const mentions = findMentions(said, readers, hasDateTime)
  const unavailable = mentions.filter(({ kind, text }) => kind !== 'number' || /\p{Sc}/u.test(text))
  const spans = findTextSpans(said, jobWords, unavailable).filter(
    ({ isName, isPart, text }) => isName && !isPart && !NOT_IN_A_NAME.test(text),
  )
  const names = spans.filter(
    (span) => !spans.some((other) => other !== span && other.from <= span.from && span.to <= other.to),
  )
  const squashed = squash(text)
  return ({ field: { kind, options }, shape }) => {
    if (options) return options.map(({ label }) => label).filter((label) => squashed.includes(squash(label)))
    if (shape === 'phone') return phoneNumbersIn(said).map((phone) => phone.text)
    const wanted = shape === 'email' ? shape : kind
    if (wanted !== 'text') return mentions.filter((mention) => mention.kind === wanted).map((mention) => mention.text)
    const fits = (name: string): boolean =>
      shape === 'code' ? /^\S*\d\S*$/.test(name) : !shape?.startsWith('name') || !/[\d,]/.test(name)
    return names.map((name) => name.text).filter(fits)
  }
}

/**
 * Suggests values that no label names. Left to write freely, a small model answers with dots and bullets, so it picks
 * among the names, codes, figures and dates that code has found. `taken` are the values of other fields.
 */
export async function* suggestUnlabelled(
  context: FormContext,
  fields: ModelField[],
  taken: unknown[],
  update: Update,
): Step<void> {
  if (!fields.length) return
  const text = proseOf(context)
  // No squashed text has a line break, so no match can span two values.
  let used = taken.map(squash).join('\n')
  const isFree = (words: string): boolean => !used.includes(squash(words))
  const candidatesFor = candidatesIn(
    context,
    text,
    fields.some(({ kind }) => kind === 'date-time'),
  )
  const questions: Required<Omit<Question, 'cells'>>[] = []
  for (const cue of cuesOf(fields, context.topic)) {
    const choices = candidatesFor(cue).filter(isFree)
    if (choices.length) questions.push({ field: cue.field, choices })
    if (questions.length === MAX_QUESTIONS) break
  }
  const answers = yield* extract(context.model, questions, text)
  for (const { field, choices } of questions) {
    const words = choices.find((choice) => wordsOfAnswer(choice) === wordsOfAnswer(answers[field.path]))
    if (!words || !isFree(words)) continue
    used += `\n${squash(words)}`
    suggest(update, field, words)
  }
}
