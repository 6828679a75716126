import { groupBy } from '../../../../core/group-by.ts'
import { memoize } from '../../../../core/memoize.ts'
import type { Mention } from '../../text/mentions.ts'
import { type Span, stemOf } from '../../text/words.ts'
import type { FieldCues } from '../field-cues.ts'
import { type Candidate, type ParsedMessage, rescore } from './candidate.ts'
import { booleanCandidates, choiceCandidates } from './choices.ts'
import { mentionCandidates } from './mentioned.ts'
import { findTextSpans } from './text-spans.ts'
import { passageCandidates, textCandidates, wholeCandidates } from './texts.ts'

/** Every field scores every word, so a large form tries only its likeliest fields. */
const MAX_FIELDS_OF_A_KIND = 16

function likeliest({ said, cues, asked }: ParsedMessage): FieldCues[] {
  if (cues.length <= MAX_FIELDS_OF_A_KIND) return cues
  const stems = new Set(said.words.map(({ text }) => stemOf(text)))
  const rankOf = memoize(({ field, keywords }: FieldCues): number =>
    asked.includes(field) ? 0 : keywords.some((word) => stems.has(stemOf(word))) ? 1 : field.isMissing ? 2 : 3,
  )
  return [...groupBy(cues, ({ field }) => [field.kind]).values()].flatMap((ofKind) =>
    ofKind.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_FIELDS_OF_A_KIND),
  )
}

export function findTypedCandidates(parsed: ParsedMessage): Candidate[] {
  const found = likeliest(parsed).flatMap((cue) => {
    const { kind } = cue.field
    const find = kind === 'choice' ? choiceCandidates : kind === 'boolean' ? booleanCandidates : mentionCandidates
    return rescore(parsed, cue, find(parsed, cue))
  })
  // A choice called "next day" or "2 hours" is that choice, and not also a date or a number.
  const choices = found.filter(({ field, text }) => field.kind === 'choice' && /\p{L}/u.test(text))
  const isInChoice = (candidate: Candidate): boolean =>
    choices.some(({ from, to }) => from <= candidate.from && candidate.to <= to)
  const isChoice = ({ field }: Candidate): boolean => field.kind === 'choice' || field.kind === 'boolean'
  return found.filter((candidate) => isChoice(candidate) || !isInChoice(candidate))
}

export function findTextCandidates(parsed: ParsedMessage, taken: Span[]): Candidate[] {
  const { said, mentions, cues, jobWords, asked } = parsed
  const hasField = ({ kind }: Mention): boolean => cues.some(({ field }) => field.kind.includes(kind))
  // A number may still be part of a text, such as an address.
  const unavailable = [...taken, ...mentions.filter((mention) => mention.kind !== 'number' && hasField(mention))]
  const spans = findTextSpans(said, jobWords, unavailable)
  return likeliest(parsed).flatMap((cue) => {
    const { field, shape } = cue
    if (!field.kind.endsWith('text')) return []
    // If the long text was just asked for, `addAnswers` takes the whole message instead.
    if (field.kind === 'long-text')
      return spans.length && !asked.includes(field) ? rescore(parsed, cue, passageCandidates(parsed, cue)) : []
    const whole = wholeCandidates(parsed, cue, unavailable)
    const found = whole.length || shape === 'phone' ? whole : textCandidates(parsed, cue, spans)
    return rescore(parsed, cue, found)
  })
}
