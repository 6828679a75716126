import type { ModelField } from '../../../core/model/model-form.ts'
import type { Step } from '../model.ts'
import { hasQuestion, isCorrection } from '../text/cues.ts'
import { NO_PREFERENCE, POSITIONS, SMALL_TALK } from '../text/english.ts'
import { findMentions } from '../text/mentions.ts'
import { plainTextOf, textOf, toUtterance, type Utterance } from '../text/words.ts'
import { yesOrNo } from '../text/yes-or-no.ts'
import type { Assignment } from './assign.ts'
import type { Situation } from './candidates/candidate.ts'
import { findTextSpans } from './candidates/text-spans.ts'
import { answerIn } from './candidates/whole-answer.ts'
import type { FormContext } from './context.ts'
import { type FieldCues, isAmong } from './field-cues.ts'
import { itemsOf } from './lists.ts'
import { point } from './point.ts'
import { isEmpty, suggest, type Update } from './update.ts'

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

/** "In the evening" completes an hour that was refused as unclear, "1985" a day with no year, and "at six" one with no time. */
export function withLastAnswer(context: FormContext, text: string, asked: ModelField[]): string {
  const { readers, turn } = context
  const field = asked.find(({ kind }) => kind === 'time' || kind.startsWith('date'))
  const last = turn.earlierCalls.at(-1)
  const earlier = field && last?.isError && Object(last.input.values)[field.path]
  if (!field || typeof earlier !== 'string') return text
  const joined = `${earlier} ${text
    .trim()
    .replace(/[.!]$/, '')
    .replace(/,? please$/i, '')}`
  const read = field.kind === 'time' ? readers.time : field.kind === 'date' ? readers.date : readers.dateTime
  return 'value' in read(joined) ? joined : text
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

/** A name or a place is shorter than a subject line. */
function isShortFor(own: FieldCues, said: Utterance): boolean {
  const { from, to } = answerIn(said, own)
  return to - from <= (own.shape && !/\d/.test(said.text) ? 4 : MAX_WORDS_TO_GUESS_FROM)
}

/** Not a greeting, a request, or a yes or no by itself. */
function isBareAnswer({ phrases }: FormContext, said: Utterance): boolean {
  const text = plainTextOf(said.words)
  const isYesOrNo = yesOrNo(said, phrases) === true || phrases.noWords.includes(text)
  return (
    !!text &&
    !isYesOrNo &&
    !SMALL_TALK.test(text) &&
    !/^(hi|hello|hey|thanks|remove|delete|(can|could|would|will) you|i (want|need|would)|i'd)\b/.test(text)
  )
}

/** What a message answers for one field without giving the value: a yes, a "none", or a place in a list of offers. */
function impliedValue(context: FormContext, said: Utterance, { field, keywords }: FieldCues): unknown {
  if (field.kind === 'boolean') return answerTo(context, said)
  const [first, second] = said.words.map(({ text }) => text)
  const isZero = (first === 'none' && !second) || (first === 'no' && !said.words[1]?.after && isAmong(second, keywords))
  return field.kind === 'number' && isZero ? 0 : pickOffered(context, said, field)
}

/** Adds what a message answers to the last reply's questions, when it does not give the values in so many words. */
export async function* addAnswers(
  context: FormContext,
  situation: Situation,
  { given }: Assignment,
  update: Update,
): Step<void> {
  const { said, asked, cues, jobWords, mentions } = situation
  const isShort = said.words.length <= MAX_WORDS_TO_GUESS_FROM
  const declines = NO_PREFERENCE.test(plainTextOf(said.words))
  const asks = hasQuestion(said)
  const optionalTexts = given.filter(
    ({ field }) => field.kind === 'text' && !field.isMissing && field.value === undefined,
  )
  const needed = given.filter((own) => !optionalTexts.includes(own))
  const others = findTextSpans(said, jobWords, [...mentions, ...needed]).filter(({ from, to }) => to - from === 1)

  for (const own of cues.filter(({ field }) => asked.includes(field) && !(field.path in update.values))) {
    const { field } = own
    const { kind, path, options } = field
    // An account of something may well hold a doubt or a question.
    if (kind === 'long-text') {
      const isAccount =
        others.length > (declines ? 1 : 0) && !(asks && isShort) && !(needed.length && isCorrection(said))
      if (isAccount) update.values[path] = context.turn.said.trim()
      continue
    }
    if (declines || asks) continue
    const value = impliedValue(context, said, own)
    if (value !== undefined) update.values[path] = asValueOf(field, value)
    else if (kind === 'text' && isShortFor(own, said) && isEmpty(update) && isBareAnswer(context, said))
      // Any text can be given this way, whatever code and the model make of it.
      suggest(update, field, asValueOf(field, textOf(said, answerIn(said, own))))
    else if (options && options.length <= MAX_CHOICES_TO_GUESS && isShort && others.length && !needed.length) {
      const choice = yield* guessChoice(context, field, said.text)
      if (choice !== undefined) suggest(update, field, asValueOf(field, choice))
      // Words that were meant as an answer about the choice may not be meant for some optional text.
      update.suggest.push(...optionalTexts.map((text) => text.field.path))
    }
  }
}
