import type { ModelField } from '../../../../core/model/model-form.ts'
import { directionOf, isCorrection, isNegated, isRemoved } from '../../text/cues.ts'
import { COMMON_WORDS } from '../../text/english.ts'
import type { Mention } from '../../text/mentions.ts'
import { type Span, stemOf, type Utterance, wordsAfter, wordsBefore } from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'

/** Some words of a message, a field that they could be for, and how much speaks for that. */
export interface Candidate extends Span {
  field: ModelField
  text: string
  /** What the field would be sent: the words themselves, or the choice that they name. */
  value: unknown
  evidence: number
  /** The words count only once the model has pointed at them, for this field or another of its kind. */
  needsPointing?: boolean
  /** "Not Friday", "remove nuts". */
  isDenied?: boolean
}

/** A message, with what is known of the form when it arrives. */
export interface Situation {
  said: Utterance
  mentions: Mention[]
  cues: FieldCues[]
  topic: ReadonlySet<string>
  jobWords: ReadonlySet<string>
  /** The fields that the last reply asked for. */
  asked: ModelField[]
}

/** A value lands with this much. */
export const ENOUGH = 3

/** With this much and no rival, the model is not asked. */
export const CERTAIN = 4

export const EVIDENCE = {
  /** "From" before it, for a field that is a start. */
  direction: 5,
  /** The field's own word stands beside it: "order 5580", "3 nights". */
  keyword: 5,
  /** It can be nothing else: a choice by name, or a date in a form with one date. */
  unmistakable: 4,
  pointedAt: 3,
  asked: 3,
  /** "In" before a name, for a place; or a date with no direction, for the first of two. */
  likely: 2,
  firstEmpty: 1,
  /** The field has a value, and nothing says that this is a correction. */
  filled: -2,
}

const LINKING = /^(is|was|are|of|be|it's|as|number|no|should|to|will|would|by|the)$/

/** "Name is Ada", "order number 5580". */
export function followsName(said: Utterance, span: Span, { names }: FieldCues): boolean {
  const nearest = wordsBefore(said, span).find((word) => !LINKING.test(word))
  return isAmong(nearest, names)
}

/** The nouns that a number or a choice goes on to: "3 large boxes". */
export function nounsAfter(said: Utterance, span: Span): string[] {
  const after = wordsAfter(said, span).slice(0, 3)
  if (after[0] === 'of' && /^(us|them)$/.test(after[1] ?? '')) return ['people']
  const ends = after.findIndex((word) => COMMON_WORDS.has(word) || /\d|^(today|tomorrow|tonight|next)$/.test(word))
  return ends < 0 ? after : after.slice(0, ends)
}

/** What the words before a candidate say of its direction. Nothing where they say that it is another field's. */
function directionEvidence(
  { said, cues, jobWords }: Situation,
  own: FieldCues,
  candidate: Candidate,
): number | undefined {
  const { kind, isMissing } = own.field
  if (!own.direction || kind === 'number' || kind === 'boolean') return 0
  const isWords = kind === 'text' || kind === 'choice'
  const isSkipped = (word: string): boolean =>
    /^(the|my|our)$/.test(word) || (isWords && /^(city|town)$/.test(word) && jobWords.has(stemOf(word)))
  const direction = directionOf(said, candidate, { reach: isWords ? 1 : 12, isStay: own.isStay, isSkipped })
  const hasPair = cues.some(
    (other) => other.field.kind === kind && other.direction && other.direction !== own.direction,
  )
  if (!direction) return !isWords && hasPair && isMissing && own.direction === 'start' ? EVIDENCE.likely : 0
  if (direction === own.direction) return EVIDENCE.direction
  // A form's one date may be its "delivery date", and "from Monday" still fits that.
  return hasPair || direction === 'end' || kind === 'text' ? undefined : 0
}

/** Adds what the surrounding words and the state of the form say, or drops a candidate that they rule out. */
export function weigh(situation: Situation, own: FieldCues, candidate: Candidate): Candidate | [] {
  const { said, cues, asked } = situation
  const { field } = own
  const direction = directionEvidence(situation, own, candidate)
  if (direction === undefined) return []
  const isFirstEmpty = cues.find((other) => other.field.kind === field.kind && other.field.isMissing) === own
  const isFilled = field.value !== undefined && !field.isList && !field.problem && !isCorrection(said)
  const evidence =
    candidate.evidence +
    direction +
    (followsName(said, candidate, own) ? EVIDENCE.keyword : 0) +
    (asked.includes(field) ? EVIDENCE.asked : 0) +
    (isFirstEmpty ? EVIDENCE.firstEmpty : 0) +
    (isFilled && candidate.evidence < CERTAIN ? EVIDENCE.filled : 0)
  // "Allergic to nuts" turns a dish down, but is just what a list of allergies wants.
  const isAllergy = isAmong('allergy', own.keywords) && wordsBefore(said, candidate).includes('allergic')
  const canBeDenied = field.kind !== 'boolean' && field.kind !== 'long-text'
  return {
    ...candidate,
    evidence,
    isDenied: canBeDenied && ((isNegated(said, candidate) && !isAllergy) || isRemoved(said, candidate)),
  }
}
