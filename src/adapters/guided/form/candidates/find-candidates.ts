import type { Mention } from '../../text/mentions.ts'
import type { Span } from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'
import { booleanCandidates } from './booleans.ts'
import { type Candidate, type Situation, weigh } from './candidate.ts'
import { choiceCandidates } from './choices.ts'
import { mentionCandidates } from './mentioned.ts'
import { findTextSpans } from './text-spans.ts'
import { passageCandidates, textCandidates } from './texts.ts'
import { wholeCandidates } from './whole-answer.ts'

/** For the fields whose values code can recognise: numbers, dates, times, addresses, choices, and yes or no. */
export function findTypedCandidates(situation: Situation): Candidate[] {
  const found = situation.cues.flatMap((own) => {
    const { kind } = own.field
    const find = kind === 'choice' ? choiceCandidates : kind === 'boolean' ? booleanCandidates : mentionCandidates
    return find(situation, own).flatMap((candidate) => weigh(situation, own, candidate))
  })
  // A choice called "next day" or "2 hours" is that choice, and not also a date or a number.
  const choices = found.filter(({ field, text }) => field.kind === 'choice' && /\p{L}/u.test(text))
  const isInChoice = (own: Candidate): boolean => choices.some(({ from, to }) => from <= own.from && own.to <= to)
  return found.filter((own) => own.field.kind === 'choice' || own.field.kind === 'boolean' || !isInChoice(own))
}

/** Each field weighs every run of words, so a large form looks at those that are named or next in turn. */
const MAX_TEXT_FIELDS = 16

function likeliestTexts({ said, cues, asked }: Situation): FieldCues[] {
  const rankOf = ({ field, names }: FieldCues): number =>
    asked.includes(field) ? 0 : said.words.some(({ text }) => isAmong(text, names)) ? 1 : field.isMissing ? 2 : 3
  const texts = cues.filter(({ field }) => field.kind.endsWith('text'))
  if (texts.length <= MAX_TEXT_FIELDS) return texts
  return texts
    .map((own) => ({ own, rank: rankOf(own) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_TEXT_FIELDS)
    .map(({ own }) => own)
}

/** For text fields, from the words that are not `taken`, nor a value of a kind that the form has a field for. */
export function findTextCandidates(situation: Situation, taken: Span[]): Candidate[] {
  const { said, mentions, cues, jobWords, asked } = situation
  const hasField = ({ kind }: Mention): boolean => cues.some(({ field }) => field.kind.includes(kind))
  // A number may still be part of a text, such as an address.
  const unavailable = [...taken, ...mentions.filter((mention) => mention.kind !== 'number' && hasField(mention))]
  const spans = findTextSpans(said, jobWords, unavailable)
  return likeliestTexts(situation).flatMap((own) => {
    const { field, shape } = own
    // The answer to a question for a long text is the whole message, which takes no weighing.
    if (field.kind === 'long-text')
      return spans.length && !asked.includes(field)
        ? passageCandidates(situation, own).flatMap((found) => weigh(situation, own, found))
        : []
    const whole = wholeCandidates(situation, own, unavailable)
    const found = whole.length || shape === 'phone' ? whole : textCandidates(situation, own, spans)
    return found.flatMap((candidate) => weigh(situation, own, candidate))
  })
}
