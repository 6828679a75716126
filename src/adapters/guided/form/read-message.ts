import type { ModelField } from '../../../core/model/model-form.ts'
import { isSame } from '../../../core/plain-data.ts'
import type { Step } from '../model.ts'
import { isInQuestion, isRemoved } from '../text/cues.ts'
import { findMentions } from '../text/mentions.ts'
import { toUtterance } from '../text/words.ts'
import { addAnswers, withLastAnswer } from './answers.ts'
import { type Assignment, assign } from './assign.ts'
import type { Candidate, Situation } from './candidates/candidate.ts'
import type { FormContext } from './context.ts'
import { dateInContext } from './dates.ts'
import { cuesOf, isAmong } from './field-cues.ts'
import { itemsOf, listAfter, rowsAfter } from './lists.ts'
import { emptyUpdate, suggest, type Update } from './update.ts'

/** A longer message is read this far. It is about a page, and what a small model can still search. */
export const MAX_MESSAGE_CHARS = 3000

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

function addValues(
  context: FormContext,
  situation: Situation,
  { given, doubted, unused }: Assignment,
  update: Update,
): void {
  for (const own of given) {
    const { field } = own
    if (field.isList || isUndecided(situation, own, [...given, ...unused])) continue
    const value = field.kind === 'date' ? dateInContext(situation, own, given, context.readers) : own.value
    if (holdsAlready(context, field, value)) continue
    // "Are you open on Sunday?" does not move a booking, and "is there parking?" does not ask for it.
    const isOnlyAsking = isInQuestion(situation.said, own) && (field.value !== undefined || field.kind === 'boolean')
    if (isOnlyAsking) suggest(update, field, value)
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
  const assignment = yield* assign(context.model, situation)
  addValues(context, situation, assignment, update)
  yield* addLists(context, situation, assignment, update)
  addRemovals(situation, update)
  yield* addAnswers(context, situation, assignment, update)
  return update
}
