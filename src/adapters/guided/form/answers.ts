import type { ModelField } from '../../../core/model/model-form.ts'
import type { Step } from '../model.ts'
import { hasQuestion, isCorrection } from '../text/cues.ts'
import { NO_PREFERENCE, POSITIONS } from '../text/english.ts'
import { findMentions } from '../text/mentions.ts'
import { plainTextOf, toUtterance, type Utterance } from '../text/words.ts'
import { yesOrNo } from '../text/yes-or-no.ts'
import type { Assignment } from './assign.ts'
import type { Situation } from './candidates/candidate.ts'
import { findTextSpans } from './candidates/text-spans.ts'
import type { FormContext } from './context.ts'
import { itemsOf } from './lists.ts'
import { point } from './point.ts'
import { suggest, type Update } from './update.ts'

/** Past this many choices, or this many words, a model's guess is no better than chance. */
const MAX_CHOICES_TO_GUESS = 30
const MAX_WORDS_TO_GUESS_FROM = 12

/** "Yes, that one" agrees to an offer, and answers no question of yes or no that came with it. */
const answerTo = ({ phrases }: FormContext, said: Utterance): boolean | undefined =>
  /\bthat one\b/.test(plainTextOf(said.words)) ? undefined : yesOrNo(said, phrases)

/** "The earliest one", of the values that the last reply offered. */
function pickOffered(context: FormContext, said: Utterance, field: ModelField): string | undefined {
  const offers = toUtterance(context.offered)
  const offered = findMentions(offers, context.readers, field.kind === 'date-time').filter(
    ({ kind }) => kind === field.kind,
  )
  const position = POSITIONS.find(([words]) => words.test(plainTextOf(said.words)))?.[1]
  if (position !== undefined) return offered.at(position)?.text
  return offered.length === 1 && yesOrNo(said, context.phrases) ? offered[0]?.text : undefined
}

/** "In the evening" completes an hour that was refused as unclear, and "at six" a day that had no time. */
export function withLastAnswer(context: FormContext, text: string, asked: ModelField[]): string {
  const { readers, turn } = context
  const field = asked.find(({ kind }) => kind === 'time' || kind === 'date-time')
  const last = turn.earlierCalls.at(-1)
  const earlier = field && last?.isError && Object(last.input.values)[field.path]
  if (typeof earlier !== 'string') return text
  const joined = `${earlier} ${text
    .trim()
    .replace(/[.!]$/, '')
    .replace(/,? please$/i, '')}`
  return 'value' in (field?.kind === 'time' ? readers.time(joined) : readers.dateTime(joined)) ? joined : text
}

/**
 * Which choice some words point to without naming it, as "my beard" does a shave. A small model favours whichever it
 * is shown first, so its pick counts only if it holds with the choices the other way round.
 */
async function* guessChoice({ model }: FormContext, field: ModelField, text: string): Step<unknown> {
  const { options = [], title, path } = field
  async function* pick(choices: string[]): Step<unknown> {
    const description = `${title}, the closest in meaning of ${choices.join(', ')}`
    return (yield* point(model, [{ field: { ...field, description }, choices }], text))[path]
  }
  const labels = options.map(({ label }) => label)
  const first = yield* pick(labels)
  const option = options.find(({ label }) => label === first)
  return option && first === (yield* pick(labels.toReversed())) ? option.value : undefined
}

const asValueOf = (field: ModelField, value: unknown): unknown => (field.isList ? [...itemsOf(field), value] : value)

/** Adds what a message answers to the last reply's questions, when it does not give the values in so many words. */
export async function* addAnswers(
  context: FormContext,
  situation: Situation,
  { given, unused }: Assignment,
  update: Update,
): Step<void> {
  const { said, asked, jobWords, mentions } = situation
  if (NO_PREFERENCE.test(plainTextOf(said.words)) || hasQuestion(said)) return
  const optionalTexts = given.filter(
    ({ field }) => field.kind === 'text' && !field.isMissing && field.value === undefined,
  )
  const needed = given.filter((own) => !optionalTexts.includes(own))
  const saysMore = findTextSpans(said, jobWords, [...mentions, ...needed]).length > 0
  const isGuessable = saysMore && !needed.length && said.words.length <= MAX_WORDS_TO_GUESS_FROM

  for (const field of asked.filter(({ path }) => !(path in update.values))) {
    const { kind, path, options } = field
    const answer = kind === 'boolean' ? answerTo(context, said) : pickOffered(context, said, field)
    const whole = unused.find((own) => own.field === field && own.to - own.from === said.words.length)
    if (answer !== undefined) update.values[path] = asValueOf(field, answer)
    else if (kind === 'long-text' && saysMore && !(needed.length && isCorrection(said)))
      update.values[path] = context.turn.said.trim()
    else if (whole && !given.length) suggest(update, field, asValueOf(field, whole.value))
    else if (options && options.length <= MAX_CHOICES_TO_GUESS && isGuessable) {
      const choice = yield* guessChoice(context, field, said.text)
      if (choice !== undefined) suggest(update, field, asValueOf(field, choice))
      // Words that were meant as an answer about the choice may not be meant for some optional text.
      update.suggest.push(...optionalTexts.map((own) => own.field.path))
    }
  }
}
