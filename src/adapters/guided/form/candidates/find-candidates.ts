import type { Span } from '../../text/words.ts'
import { booleanCandidates } from './booleans.ts'
import { type Candidate, type Situation, weigh } from './candidate.ts'
import { choiceCandidates } from './choices.ts'
import { mentionCandidates } from './mentioned.ts'
import { findTextSpans } from './text-spans.ts'
import { passageCandidates, textCandidates } from './texts.ts'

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

/** For text fields, from the words that are not `taken`. A number may still be part of a text, such as an address. */
export function findTextCandidates(situation: Situation, taken: Span[]): Candidate[] {
  const { said, mentions, cues, jobWords } = situation
  const spans = findTextSpans(said, jobWords, [...taken, ...mentions.filter(({ kind }) => kind !== 'number')])
  return cues.flatMap((own) => {
    const { kind } = own.field
    // The answer to a question for a long text is the whole message, which takes no weighing.
    if (kind === 'long-text' && situation.asked.includes(own.field)) return []
    if (!spans.length || !kind.endsWith('text')) return []
    const found = kind === 'text' ? textCandidates(situation, own, spans) : passageCandidates(situation, own)
    return found.flatMap((candidate) => weigh(situation, own, candidate))
  })
}
