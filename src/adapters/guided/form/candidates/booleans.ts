import { isEnglish, isNegated, isRemoved } from '../../text/cues.ts'
import { NO_PREFERENCE } from '../../text/english.ts'
import { plainTextOf, sentenceOf, stemOf, wordsAfter } from '../../text/words.ts'
import type { FieldCues } from '../field-cues.ts'
import { type Candidate, EVIDENCE, type Situation } from './candidate.ts'

/** These end many names, as in "room service", and say less than the word before them. */
const VAGUE = /^(service|option|options|status|required|requested|included|enabled|entry|access)$/

const NEGATED_AFTER = /^(\S+ )?((is|are) not|isn't|aren't|not (needed|required|necessary)|no$)/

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
    if (NO_PREFERENCE.test(plainTextOf(said.words.slice(sentence.from, sentence.to)))) return []
    const isDenied =
      isNegated(said, span) || isRemoved(said, span) || NEGATED_AFTER.test(wordsAfter(said, span).join(' '))
    // In another language a negation would go unseen, so the word alone settles nothing.
    return isEnglish(said) ? { ...span, field, text, value: isOpposite === isDenied, evidence: EVIDENCE.keyword } : []
  })
}
