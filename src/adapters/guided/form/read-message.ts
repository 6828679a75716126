import type { ModelField } from '../../../core/model/model-form.ts'
import { isSame } from '../../../core/plain-data.ts'
import type { Step } from '../model.ts'
import { hasQuestion, isInQuestion, isRemoved } from '../text/cues.ts'
import { NO_PREFERENCE, POSITIONS } from '../text/english.ts'
import { findMentions } from '../text/mentions.ts'
import { plainTextOf, toUtterance, type Utterance } from '../text/words.ts'
import { yesOrNo } from '../text/yes-or-no.ts'
import { assign } from './assign.ts'
import type { Candidate, Situation } from './candidates/candidate.ts'
import { findTextSpans } from './candidates/text-spans.ts'
import type { FormContext } from './context.ts'
import { dateInContext } from './dates.ts'
import { cuesOf, isAmong } from './field-cues.ts'
import { itemsOf, listAfter, rowsAfter } from './lists.ts'
import { point } from './point.ts'
import { emptyUpdate, suggest, type Update } from './update.ts'

/** A longer message is read this far. It is about a page, and what a small model can still search. */
const MAX_MESSAGE_CHARS = 3000

/** Past this many, a model's pick is no better than chance. */
const MAX_CHOICES_TO_GUESS = 30

function toSituation(
  { readers, topic, jobWords }: FormContext,
  text: string,
  fields: ModelField[],
  asked: ModelField[],
): Situation {
  const said = toUtterance(text.slice(0, MAX_MESSAGE_CHARS))
  const mentions = findMentions(
    said,
    readers,
    fields.some(({ kind }) => kind === 'date-time'),
  )
  return { said, mentions, cues: cuesOf(fields, topic), topic, jobWords, asked }
}

/** "Friday or Saturday" has not chosen yet. */
function isUndecided({ said }: Situation, own: Candidate, all: Candidate[]): boolean {
  if (own.field.kind === 'boolean' || own.field.kind === 'long-text') return false
  const isOr = (at: number): boolean => said.words[at]?.text === 'or' && !said.words[at].hasCapital
  const areJoined = (first: Candidate, second: Candidate): boolean =>
    isOr(first.to) && second.from > first.to && second.from <= first.to + 2
  return all.some((other) => other.field === own.field && (areJoined(own, other) || areJoined(other, own)))
}

function holdsAlready({ readers }: FormContext, { kind, value: held, problem }: ModelField, value: unknown): boolean {
  if (problem) return false
  if (typeof value !== 'string' || !(kind === 'number' || kind === 'date' || kind === 'time'))
    return isSame(held, value)
  return isSame(readers[kind](value), { value: held })
}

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
function withLastAnswer(context: FormContext, text: string, asked: ModelField[]): string {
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

/** What a message answers to the last reply's questions, when it does not give the values themselves. */
async function* readAnswers(
  context: FormContext,
  situation: Situation,
  given: Candidate[],
  unused: Candidate[],
  update: Update,
): Step<void> {
  const { said, asked, jobWords, mentions } = situation
  const isOpen = ({ path }: ModelField): boolean => !(path in update.values)
  if (NO_PREFERENCE.test(plainTextOf(said.words)) || hasQuestion(said)) return
  for (const field of asked.filter(isOpen)) {
    const answer = field.kind === 'boolean' ? answerTo(context, said) : pickOffered(context, said, field)
    const spans = findTextSpans(said, jobWords, [
      ...mentions,
      ...given.filter(({ field }) => field.kind !== 'text' || field.isMissing),
    ])
    if (answer !== undefined) update.values[field.path] = field.isList ? [...itemsOf(field), answer] : answer
    else if (field.kind === 'long-text' && spans.length) update.values[field.path] = context.turn.said.trim()
    else if (field.options && field.options.length <= MAX_CHOICES_TO_GUESS && spans.length) {
      const choice = yield* guessChoice(context, field, said.text)
      if (choice === undefined) continue
      suggest(update, field, field.isList ? [...itemsOf(field), choice] : choice)
      // The same words may be what the guess rests on, and then they are not a value of their own.
      for (const { field: other } of given)
        if (other.kind === 'text' && !other.isMissing) update.suggest.push(other.path)
    } else if (said.words.length <= 4 && !given.length) {
      const whole = unused.find((own) => own.field === field && own.to - own.from === said.words.length)
      if (whole) suggest(update, field, field.isList ? [...itemsOf(field), whole.value] : whole.value)
    }
  }
}

/** What a message says about some fields. Every value is the message's own words, or else only a suggestion. */
export async function* readMessage(
  context: FormContext,
  text: string,
  fields: ModelField[],
  asked: ModelField[],
): Step<Update> {
  const { model, readers } = context
  const situation = toSituation(context, withLastAnswer(context, text, asked), fields, asked)
  const { said, cues } = situation
  const update = emptyUpdate()
  const { given, denied, doubted, unused } = yield* assign(model, situation)

  for (const own of given.filter(
    (candidate) => !candidate.field.isList && !isUndecided(situation, candidate, [...given, ...unused]),
  )) {
    const { field } = own
    const value = field.kind === 'date' ? dateInContext(situation, own, given, readers) : own.value
    if (holdsAlready(context, field, value)) continue
    // "Are you open on Sunday?" does not move a booking, and "is there parking?" does not ask for it.
    const isOnlyAsking = isInQuestion(said, own) && (field.value !== undefined || field.kind === 'boolean')
    if (isOnlyAsking) suggest(update, field, value)
    else update.values[field.path] = value
  }

  for (const { field, value } of doubted)
    if (!(field.path in update.values) && !holdsAlready(context, field, value)) suggest(update, field, value)

  for (const { field, names } of cues) {
    const named = said.words.findIndex((word) => isAmong(word.text, names))
    const isDropped = (words: string): boolean => {
      const from = said.words.findIndex((_, at) =>
        plainTextOf(said.words.slice(at, at + 8)).startsWith(words.toLowerCase()),
      )
      return from >= 0 && isRemoved(said, { from, to: from + 1 })
    }
    const list = !field.isList
      ? undefined
      : !field.cells
        ? listAfter(situation, field, given, denied)
        : (asked.includes(field) || named >= 0 || itemsOf(field).length > 0) &&
          (yield* rowsAfter(model, situation, field, isDropped, readers))
    if (list && !isSame(list, itemsOf(field))) {
      if (list.length) update.values[field.path] = list
      else update.clear.push(field.path)
    } else if (
      field.value !== undefined &&
      !(field.path in update.values) &&
      named >= 0 &&
      isRemoved(said, { from: named, to: named + 1 })
    )
      update.clear.push(field.path)
  }

  yield* readAnswers(context, situation, given, unused, update)
  return update
}
