import type { ModelField } from '../../../../core/model/model-form.ts'
import { directionOf, isCorrection, isNegated, isRemoved } from '../../text/cues.ts'
import { COMMON_WORDS } from '../../text/english.ts'
import type { Mention } from '../../text/mentions.ts'
import { perSpan, type Span, stemOf, type Utterance, wordsAfter, wordsBefore } from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'

/** A span of a message that could be a field's value, with a score for how likely that is. */
export interface Candidate extends Span {
  field: ModelField
  text: string
  value: unknown
  score: number
  /** The candidate counts only if the model extracts its words too, for this field or another of its kind. */
  needsModel?: boolean
  /** The message rejects the value: "not Friday", "remove nuts". */
  isDenied?: boolean
}

export interface ParsedMessage {
  said: Utterance
  mentions: Mention[]
  cues: FieldCues[]
  topic: ReadonlySet<string>
  jobWords: ReadonlySet<string>
  /** The fields that the last reply asked for. */
  asked: ModelField[]
}

export const MIN_SCORE = 3

/** With this score and no rival, the model is not asked. */
export const CERTAIN = 4

export const SCORE = {
  /** "From" precedes the value, and the field is a start. Likewise "to" for an end. */
  direction: 5,
  /** The field's own word stands beside it: "order 5580", "3 nights". */
  keyword: 5,
  /** The words can be nothing else: a choice by name, or a date in a form with one date. */
  unmistakable: 4,
  extracted: 3,
  asked: 3,
  /** "In" before a name, for a place; or a date with no direction, for the first of two. */
  likely: 2,
  firstEmpty: 1,
  filled: -2,
}

const LINKING = /^(is|was|are|of|be|it's|as|number|no|should|to|will|would|by|the)$/

const nameBefore = perSpan((said, span) => wordsBefore(said, span).find((word) => !LINKING.test(word)))

/** As in "name is Ada" and "order number 5580". */
export const followsName = (said: Utterance, span: Span, { names }: FieldCues): boolean =>
  isAmong(nameBefore(said, span), names)

/** Finds "large boxes" in "3 large boxes". */
export function nounsAfter(said: Utterance, span: Span): string[] {
  const after = wordsAfter(said, span).slice(0, 3)
  if (after[0] === 'of' && /^(us|them)$/.test(after[1] ?? '')) return ['people']
  const ends = after.findIndex((word) => COMMON_WORDS.has(word) || /\d|^(today|tomorrow|tonight|next)$/.test(word))
  return ends < 0 ? after : after.slice(0, ends)
}

/** Scores a "from" or "to" before a candidate. Returns `undefined` if that word rules the field out. */
function directionScore(
  { said, cues, jobWords }: ParsedMessage,
  cue: FieldCues,
  candidate: Candidate,
): number | undefined {
  const { kind, isMissing } = cue.field
  if (!cue.direction || kind === 'number' || kind === 'boolean') return 0
  const isWords = kind === 'text' || kind === 'choice'
  const isSkipped = (word: string): boolean =>
    /^(the|my|our)$/.test(word) || (isWords && /^(city|town)$/.test(word) && jobWords.has(stemOf(word)))
  const direction = directionOf(said, candidate, { reach: isWords ? 1 : 12, isStay: cue.isStay, isSkipped })
  const hasPair = cues.some(
    (other) => other.field.kind === kind && other.direction && other.direction !== cue.direction,
  )
  if (!direction) return !isWords && hasPair && isMissing && cue.direction === 'start' ? SCORE.likely : 0
  if (direction === cue.direction) return SCORE.direction
  // A form's one date may be its "delivery date", and "from Monday" still fits that.
  return hasPair || direction === 'end' || kind === 'text' ? undefined : 0
}

const negates = perSpan(isNegated)
const removes = perSpan(isRemoved)

/** Adjusts the scores of a field's candidates for the surrounding words and the form's state, and drops some. */
export function rescore(parsed: ParsedMessage, cue: FieldCues, candidates: Candidate[]): Candidate[] {
  const { said, cues, asked } = parsed
  const { field } = cue
  const isFirstEmpty = cues.find((other) => other.field.kind === field.kind && other.field.isMissing) === cue
  const isFilled = field.value !== undefined && !field.isList && !field.problem && !isCorrection(said)
  const listsAllergies = isAmong('allergy', cue.keywords)
  const canBeDenied = field.kind !== 'boolean' && field.kind !== 'long-text'
  return candidates.flatMap((candidate) => {
    const direction = directionScore(parsed, cue, candidate)
    if (direction === undefined) return []
    const score =
      candidate.score +
      direction +
      (followsName(said, candidate, cue) ? SCORE.keyword : 0) +
      (asked.includes(field) ? SCORE.asked : 0) +
      (isFirstEmpty ? SCORE.firstEmpty : 0) +
      (isFilled && candidate.score < CERTAIN ? SCORE.filled : 0)
    // "Allergic to nuts" turns a dish down, but is just what a list of allergies wants.
    const isAllergy = listsAllergies && wordsBefore(said, candidate).includes('allergic')
    const isDenied = canBeDenied && ((negates(said, candidate) && !isAllergy) || removes(said, candidate))
    return { ...candidate, score, isDenied }
  })
}
