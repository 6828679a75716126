import type { GuidedPhrases } from '../phrases.ts'
import { COMMON_WORDS, CORRECTION, NEGATION, NO_PREFERENCE, NOT_NEGATION } from './english.ts'
import { plainTextOf, stemOf, toUtterance, type Utterance } from './words.ts'

type Answers = Pick<GuidedPhrases, 'yesWords' | 'noWords'>

const padded = (text: string): string => ` ${plainTextOf(toUtterance(text).words)} `

const withoutFalseNegations = (said: Utterance): string => ` ${plainTextOf(said.words).replace(NOT_NEGATION, 'okay')} `

/** What the first clause of a message answers to a question of yes or no, if anything. */
export function yesOrNo({ text, words }: Utterance, { yesWords, noWords }: Answers): boolean | undefined {
  const ends = words.findIndex(({ after }, at) => at > 0 && after)
  const opening = withoutFalseNegations({ text, words: words.slice(0, ends < 0 ? 6 : Math.min(ends, 6)) })
  if (NO_PREFERENCE.test(opening)) return
  if (noWords.some((no) => opening.startsWith(padded(no)))) return false
  if (!yesWords.some((yes) => opening.includes(padded(yes)))) return
  return !opening.split(' ').some((word) => NEGATION.test(word))
}

/**
 * Whether a message agrees and says nothing else. Finishing cannot be undone, so "yes, but…" and anything with words
 * that are not understood is no agreement. `known` are the stems of words that say nothing new.
 */
export function isPlainAgreement(said: Utterance, { yesWords }: Answers, known: ReadonlySet<string>): boolean {
  const whole = withoutFalseNegations(said)
  const longestFirst = yesWords.map(padded).sort((a, b) => b.length - a.length)
  const rest = longestFirst.reduce((text, yes) => text.replaceAll(yes, ' '), whole)
  const isHarmless = (word: string): boolean =>
    !word || (!NEGATION.test(word) && (COMMON_WORDS.has(word) || known.has(stemOf(word))))
  const hasDoubt = CORRECTION.test(rest) || /\b(if|maybe|perhaps|before|after|until|check|let me)\b/.test(rest)
  return rest !== whole && !said.text.includes('?') && !hasDoubt && rest.split(' ').every(isHarmless)
}
