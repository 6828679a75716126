import { isEnglish, isNegated, isRemoved } from '../../text/cues.ts'
import { HEDGE, NO_PREFERENCE } from '../../text/english.ts'
import { plainTextOf, sentenceOf, stemOf } from '../../text/words.ts'
import type { FieldCues } from '../field-cues.ts'
import { type Candidate, EVIDENCE, type Situation } from './candidate.ts'

/** These end many names, as in "room service", and say less than the word before them. */
const VAGUE = /^(service|option|options|status|required|requested|included|enabled|entry|access)$/

/** For a field of yes or no, where the message has its word: "with parking", "I never opened it", "unopened". */
export function booleanCandidates({ said, topic }: Situation, { field, names }: FieldCues): Candidate[] {
  const name = names.findLast((word) => !topic.has(stemOf(word)) && !VAGUE.test(word)) ?? names.at(-1)
  if (!name) return []
  const isName = (word: string): boolean => stemOf(word.replaceAll('-', '')) === stemOf(name)
  return said.words.flatMap(({ text }, from): Candidate | [] => {
    const isOpposite = !isName(text) && isName(text.replace(/^(un|non-?)|-free$/, ''))
    if (!isOpposite && !isName(text) && !text.split('-').some(isName)) return []
    const span = { from, to: from + 1 }
    const sentence = sentenceOf(said, span)
    const words = plainTextOf(said.words.slice(sentence.from, sentence.to))
    // "My husband is a smoker" is about somebody else.
    if (NO_PREFERENCE.test(words) || HEDGE.test(words) || /^(my|our) \S+ (is|was|has) an? /.test(words)) return []
    const isDenied = isNegated(said, span) || isRemoved(said, span)
    // In another language a negation would go unseen, so the word alone settles nothing.
    return isEnglish(said) ? { ...span, field, text, value: isOpposite === isDenied, evidence: EVIDENCE.keyword } : []
  })
}
