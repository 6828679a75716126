import type { ModelField } from '../../../core/model/model-form.ts'
import { isSame } from '../../../core/plain-data.ts'
import type { Step } from '../model.ts'
import { isCorrection, isInQuestion, isRemoved } from '../text/cues.ts'
import { REQUEST, SMALL_TALK } from '../text/english.ts'
import { findMentions, MAX_MESSAGE_CHARS } from '../text/mentions.ts'
import { overlaps, plainTextOf, type Span, sentenceOf, toUtterance } from '../text/words.ts'
import { addAnswers, withLastAnswer } from './answers.ts'
import { type Assignment, assign } from './assign.ts'
import { type Candidate, followsName, type Situation } from './candidates/candidate.ts'
import type { FormContext } from './context.ts'
import { dateInContext, timeInContext } from './dates.ts'
import { cuesOf, isAmong } from './field-cues.ts'
import { itemsOf, listAfter, rowsAfter } from './lists.ts'
import { emptyUpdate, suggest, type Update } from './update.ts'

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

/**
 * Whether a value may be no wish. "Are you open on Sunday?" and "I was there last Friday" do not move a booking, "is
 * there parking?" does not ask for it, and "2 adults and 2 kids" are not two guests.
 */
function isInPassing({ said, mentions, asked, cues }: Situation, own: Candidate, given: Candidate[]): boolean {
  const { field } = own
  const isFilled = field.value !== undefined
  if (isInQuestion(said, own)) return isFilled || field.kind === 'boolean'
  const isUnused = (mention: Span): boolean => !given.some((other) => overlaps(other, mention))
  const countsPeople = cues.some((cue) => cue.field === field && cue.counts === 'people')
  if (
    countsPeople &&
    mentions.some(
      (other) => isUnused(other) && /^(kids?|child|children|bab(y|ies))$/.test(said.words[other.to]?.text ?? ''),
    )
  )
    return true
  const isNamed = cues.some((cue) => cue.field === field && followsName(said, own, cue))
  if (!isFilled || asked.includes(field) || isCorrection(said) || isNamed) return false
  const { from, to } = sentenceOf(said, own)
  const rest = said.words.slice(from, to).filter((_, at) => isUnused({ from: from + at, to: from + at + 1 }))
  return rest.length > 3 && !REQUEST.test(plainTextOf(rest))
}

function addValues(
  context: FormContext,
  situation: Situation,
  { given, doubted, unused }: Assignment,
  update: Update,
): void {
  for (const own of given) {
    const { field } = own
    if (field.isList || isUndecided(situation, own, [...given, ...unused])) continue
    const value =
      field.kind === 'date'
        ? dateInContext(situation, own, given, context.readers)
        : field.kind === 'time'
          ? timeInContext(situation, own)
          : own.value
    if (holdsAlready(context, field, value)) continue
    if (isInPassing(situation, own, given)) suggest(update, field, value)
    else update.values[field.path] = value
  }
  for (const { field, value } of doubted)
    if (!(field.path in update.values) && !holdsAlready(context, field, value)) suggest(update, field, value)
}

async function* addLists(
  { model }: FormContext,
  situation: Situation,
  { given, denied }: Assignment,
  update: Update,
): Step<void> {
  for (const own of situation.cues.filter(({ field }) => field.isList)) {
    const { field } = own
    const list = field.cells ? yield* rowsAfter(model, situation, own) : listAfter(situation, field, given, denied)
    if (isSame(list, itemsOf(field))) continue
    if (list.length) update.values[field.path] = list
    else update.clear.push(field.path)
  }
}

/** "Remove the phone number". */
function addRemovals({ said, cues }: Situation, update: Update): void {
  for (const { field, names } of cues) {
    const isUntouched =
      field.value !== undefined && !(field.path in update.values) && !update.clear.includes(field.path)
    if (
      isUntouched &&
      said.words.some(({ text }, from) => isAmong(text, names) && isRemoved(said, { from, to: from + 1 }))
    )
      update.clear.push(field.path)
  }
}

/** What a message says about some fields. Every value is the message's own words, or else only a suggestion. */
export async function* readMessage(
  context: FormContext,
  text: string,
  fields: ModelField[],
  asked: ModelField[],
): Step<Update> {
  const situation = toSituation(context, withLastAnswer(context, text, asked), fields, asked)
  const update = emptyUpdate()
  if (SMALL_TALK.test(plainTextOf(situation.said.words)) && situation.said.words.length > 1) return update
  const assignment = yield* assign(context.model, situation)
  addValues(context, situation, assignment, update)
  yield* addLists(context, situation, assignment, update)
  addRemovals(situation, update)
  yield* addAnswers(context, situation, assignment, update)
  return update
}
