import type { Readers } from '../../../core/reading/reading.ts'
import { PAST, REQUEST } from '../text/english.ts'
import { plainTextOf, sentenceOf } from '../text/words.ts'
import type { Candidate, Situation } from './candidates/candidate.ts'

const BARE_DAY = /^(?:on )?(?:the )?(\d\d?(?:st|nd|rd|th))$/i
const BARE_WEEKDAY = /^(?:on )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)$/i

/**
 * A date as the rest of the message means it: Monday in "it happened on Monday" is past, and the ends of "3rd to 9th
 * of June" and "June 3rd to the 9th" share their month.
 */
export function dateInContext({ said, cues }: Situation, own: Candidate, all: Candidate[], readers: Readers): string {
  const [, day] = BARE_DAY.exec(own.text) ?? []
  const [, weekday] = BARE_WEEKDAY.exec(own.text) ?? []
  const { from } = sentenceOf(said, own)
  const before = plainTextOf(said.words.slice(from, own.from))
  const isPast = PAST.test(before) && !REQUEST.test(before)
  const isBare = day || weekday
  if (isPast && (isBare || /^(?!.*\d{4})(?=.*\d).*\p{L}{3}/u.test(own.text)) && !/ago|last|month/i.test(own.text))
    return `last ${own.text.replace(/^on /i, '')}`
  const direction = cues.find(({ field }) => field === own.field)?.direction
  const partner = cues.find(
    (other) => other.field.kind === 'date' && other.direction && other.direction !== direction,
  )?.field
  if (!isBare || !direction || !partner) return own.text

  const spoken = all.find(({ field }) => field === partner)?.text
  const other = readers.date(spoken ?? `${partner.value ?? ''}`)
  if (!('value' in other) || (direction === 'start' && (!day || !spoken || BARE_DAY.test(spoken)))) return own.text
  const reading = readers.date(direction === 'end' ? own.text : `last ${own.text.replace(/^on /i, '')}`, {
    today: new Date(`${other.value}T12:00`),
  })
  return 'value' in reading ? reading.value : own.text
}

/** "7:30" in "tonight at 7:30" is in the evening, though "tonight" went to the date. */
export function timeInContext({ said }: Situation, own: Candidate): string {
  const { from, to } = sentenceOf(said, own)
  const parts = plainTextOf(said.words.slice(from, to)).match(
    /(?<!good )\b(morning|afternoon|evening|tonight|night)\b/g,
  )
  const isBare = /^(at )?(0?[1-9]|1[0-2]|\p{L}+)([:.]\d\d| o'clock)?$/iu.test(own.text) && !/noon|mid/i.test(own.text)
  return isBare && parts?.length === 1 ? `${own.text} ${parts[0]}` : own.text
}
