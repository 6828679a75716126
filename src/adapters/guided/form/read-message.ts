import type { ModelField } from '../../../core/model/model-form.ts'
import { isSame } from '../../../core/plain-data.ts'
import type { Readers } from '../../../core/reading/reading.ts'
import type { Model, Step } from '../model.ts'
import { isCorrection, isInQuestion, isRemoved } from '../text/cues.ts'
import { PAST, REQUEST, SMALL_TALK } from '../text/english.ts'
import { findMentions, MAX_MESSAGE_CHARS } from '../text/mentions.ts'
import { overlaps, plainTextOf, type Span, sentenceOf, sentenceWords, toUtterance, wordAt } from '../text/words.ts'
import { addAnswers, withLastAnswer } from './answers.ts'
import { type Assignment, assign } from './assign.ts'
import { type Candidate, followsName, type ParsedMessage } from './candidates/candidate.ts'
import { phoneNumbersIn } from './candidates/texts.ts'
import type { FormContext } from './context.ts'
import { cuesOf, isAmong } from './field-cues.ts'
import { itemsOf, listAfter, rowsAfter } from './lists.ts'
import { namesHeld, pickMatch, withMatch } from './searchable.ts'
import { emptyUpdate, suggest, type Update } from './update.ts'

/** Whether the candidate is one side of "Friday or Saturday". */
function isUndecided({ said }: ParsedMessage, candidate: Candidate, all: Candidate[]): boolean {
  const { field } = candidate
  if (field.kind === 'boolean' || field.kind === 'long-text') return false
  const isOr = (at: number): boolean => said.words[at]?.text === 'or' && !said.words[at].hasCapital
  const areJoined = (first: Candidate, second: Candidate): boolean =>
    isOr(first.to) && second.from > first.to && second.from <= first.to + 2
  return all.some((other) => other.field === field && (areJoined(candidate, other) || areJoined(other, candidate)))
}

export function holdsAlready({ readers }: FormContext, field: ModelField, value: unknown): boolean {
  const { kind, value: held, problem } = field
  if (problem) return false
  if (field.isSearchable) return held !== undefined && namesHeld(field, held, value)
  // The same figure may be in another currency, which only the form checks.
  if (field.currency && /[^\d\s.,]/.test(`${value}`)) return false
  if (typeof value !== 'string' || !(kind === 'number' || kind === 'date' || kind === 'time'))
    return isSame(held, value)
  return isSame(readers[kind](value), { value: held })
}

/**
 * Whether a value is only mentioned in passing. "Are you open on Sunday?" and "I was there last Friday" do not move a
 * booking, "is there parking?" does not ask for parking, and "2 adults and 2 kids" are not two guests.
 */
function isInPassing(parsed: ParsedMessage, candidate: Candidate, given: Candidate[]): boolean {
  const { said, mentions, asked, cues } = parsed
  const { field } = candidate
  const isFilled = field.value !== undefined
  if (isInQuestion(said, candidate)) return isFilled || field.kind === 'boolean'
  const isUnused = (mention: Span): boolean => !given.some((other) => overlaps(other, mention))
  const countsPeople = cues.some((cue) => cue.field === field && cue.counts === 'people')
  const countsChildren = ({ to }: Span): boolean =>
    /^(kids?|child|children|bab(y|ies))$/.test(said.words[to]?.text ?? '')
  if (countsPeople && mentions.some((other) => isUnused(other) && countsChildren(other))) return true
  const isNamed = cues.some((cue) => cue.field === field && followsName(said, candidate, cue))
  if (!isFilled || asked.includes(field) || isCorrection(said) || isNamed) return false
  const { from, to } = sentenceOf(said, candidate)
  const rest = said.words.slice(from, to).filter((_, at) => isUnused(wordAt(from + at)))
  return rest.length > 3 && !REQUEST.test(plainTextOf(rest))
}

function addValues(context: FormContext, parsed: ParsedMessage, assignment: Assignment, update: Update): void {
  const { given, doubted, unused } = assignment
  for (const candidate of given) {
    const { field } = candidate
    if (field.isList || isUndecided(parsed, candidate, [...given, ...unused])) continue
    let { value } = candidate
    if (field.kind === 'date') value = dateInContext(parsed, candidate, given, context.readers)
    if (field.kind === 'time') value = timeInContext(parsed, candidate)
    if (holdsAlready(context, field, value)) continue
    if (isInPassing(parsed, candidate, given)) suggest(update, field, value)
    else update.values[field.path] = value
  }
  for (const { field, value } of doubted)
    if (!(field.path in update.values) && !holdsAlready(context, field, value)) suggest(update, field, value)
}

async function* addLists(model: Model, parsed: ParsedMessage, assignment: Assignment, update: Update): Step<void> {
  for (const cue of parsed.cues.filter(({ field }) => field.isList)) {
    const { field } = cue
    const list = field.cells ? yield* rowsAfter(model, parsed, cue) : listAfter(parsed, field, assignment)
    if (isSame(list, itemsOf(field))) continue
    if (list.length) update.values[field.path] = list
    else update.clear.push(field.path)
  }
}

function addRemovals({ said, cues }: ParsedMessage, update: Update): void {
  const removed = said.words.filter((_, at) => isRemoved(said, wordAt(at)))
  for (const { field, names } of cues) {
    if (field.value === undefined || field.path in update.values || update.clear.includes(field.path)) continue
    if (removed.some(({ text }) => isAmong(text, names))) update.clear.push(field.path)
  }
}

/** What a message says about some fields. Every value is the message's own words, or else only a suggestion. */
export async function* readMessage(
  context: FormContext,
  text: string,
  fields: ModelField[],
  asked: ModelField[],
): Step<Update> {
  const { model, readers, topic, jobWords } = context
  const said = toUtterance(withLastAnswer(context, text, asked).slice(0, MAX_MESSAGE_CHARS))
  const hasDateTime = fields.some(({ kind }) => kind === 'date-time')
  const cues = cuesOf(fields, topic)
  // No amount is written as "07700 900123" or "415-555-2671", even if the last question was about one.
  const phones = cues.some(({ shape }) => shape === 'phone')
    ? phoneNumbersIn(said).filter((phone) => /^[+(0]|^\d{3}-\d{3}-/.test(phone.text))
    : []
  const mentions = findMentions(said, readers, hasDateTime).filter(
    (mention) => mention.kind !== 'number' || !phones.some((phone) => overlaps(phone, mention)),
  )
  const parsed = { said, mentions, cues, topic, jobWords, asked }
  const update = emptyUpdate()
  if (SMALL_TALK.test(plainTextOf(said.words)) && said.words.length > 1) return update
  for (const field of asked) {
    const match = pickMatch(context, said, field)
    if (match !== undefined) return { ...update, values: { [field.path]: withMatch(context, field, match) } }
  }
  const assignment = yield* assign(model, parsed)
  addValues(context, parsed, assignment, update)
  yield* addLists(model, parsed, assignment, update)
  addRemovals(parsed, update)
  yield* addAnswers(context, parsed, assignment, update)
  return update
}

const BARE_DAY = /^(?:on )?(?:the )?\d\d?(?:st|nd|rd|th)$/i
const BARE_WEEKDAY = /^(?:on )?(?:mon|tues|wednes|thurs|fri|satur|sun)day$/i

/**
 * A date as the rest of the message means it: Monday in "it happened on Monday" is past, and the ends of "3rd to 9th
 * of June" and "June 3rd to the 9th" share their month.
 */
function dateInContext(parsed: ParsedMessage, candidate: Candidate, all: Candidate[], readers: Readers): string {
  const { said, cues } = parsed
  const { text } = candidate
  const pastText = `last ${text.replace(/^on /i, '')}`
  const isDay = BARE_DAY.test(text)
  const isBare = isDay || BARE_WEEKDAY.test(text)
  const lacksYear = /^(?!.*\d{4})(?=.*\d).*\p{L}{3}/u.test(text)
  const before = plainTextOf(said.words.slice(sentenceOf(said, candidate).from, candidate.from))
  const isPast = PAST.test(before) && !REQUEST.test(before)
  if (isPast && (isBare || lacksYear) && !/ago|last|month/i.test(text)) return pastText

  const direction = cues.find(({ field }) => field === candidate.field)?.direction
  const partner = cues.find((cue) => cue.field.kind === 'date' && cue.direction && cue.direction !== direction)?.field
  if (!isBare || !direction || !partner) return text
  const spoken = all.find(({ field }) => field === partner)?.text
  const other = readers.date(spoken ?? `${partner.value ?? ''}`)
  if (!('value' in other) || (direction === 'start' && (!isDay || !spoken || BARE_DAY.test(spoken)))) return text
  const reading = readers.date(direction === 'end' ? text : pastText, { today: new Date(`${other.value}T12:00`) })
  return 'value' in reading ? reading.value : text
}

/** "7:30" in "tonight at 7:30" is in the evening, even if a date field took "tonight". */
function timeInContext({ said }: ParsedMessage, candidate: Candidate): string {
  const sentence = plainTextOf(sentenceWords(said, candidate))
  const { text } = candidate
  const parts = sentence.match(/(?<!good )\b(morning|afternoon|evening|tonight|night)\b/g)
  const isBare = /^(at )?(0?[1-9]|1[0-2]|\p{L}+)([:.]\d\d| o'clock)?$/iu.test(text) && !/noon|mid/i.test(text)
  return isBare && parts?.length === 1 ? `${text} ${parts[0]}` : text
}
