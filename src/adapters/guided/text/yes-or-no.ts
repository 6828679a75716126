import type { GuidedPhrases } from '../phrases.ts'
import { hasQuestion } from './cues.ts'
import { AGREEABLE_WORDS, HEDGE, NEGATION, NO_PREFERENCE, NOT_NEGATION } from './english.ts'
import { plainTextOf, stemOf, toUtterance, type Utterance, type Word } from './words.ts'

type Answers = Pick<GuidedPhrases, 'yesWords' | 'noWords'>

const padded = (text: string): string => ` ${plainTextOf(toUtterance(text).words)} `

const withoutFalseNegations = (words: Word[]): string => ` ${plainTextOf(words).replace(NOT_NEGATION, 'okay')} `

const hasNegation = (text: string): boolean => text.split(' ').some((word) => NEGATION.test(word))

/** What a message answers to a question of yes or no, if it begins with an answer and does not take it back. */
export function yesOrNo(said: Utterance, { yesWords, noWords }: Answers): boolean | undefined {
  const whole = withoutFalseNegations(said.words)
  if (NO_PREFERENCE.test(whole) || HEDGE.test(whole)) return
  const opening = whole.replace(/^( (oh|well|um|that|that's|it|it's|is|i|i'm|am|all|totally))+(?= )/, '')
  const startsWith = (text: string, words: string[]): boolean => words.some((word) => text.startsWith(padded(word)))
  if (startsWith(whole, noWords) || (opening.startsWith(' not ') && startsWith(opening.slice(' not'.length), yesWords)))
    return false
  if (!startsWith(whole, yesWords) && !startsWith(opening, yesWords)) return
  // "Yes, and no onions" is a yes, but "right, unfortunately I can't" is none.
  const isFirm = startsWith(whole, yesWords.slice(0, 1)) || /^ (yeah|yep|yup) /.test(whole)
  return isFirm || !hasNegation(whole) ? true : undefined
}

/**
 * Whether a message agrees and says nothing else. Finishing cannot be undone, so a single word that is neither polite
 * nor one of the job's (`topic`, as stems) makes it no agreement.
 */
export function isPlainAgreement(said: Utterance, { yesWords }: Answers, topic: ReadonlySet<string>): boolean {
  const whole = withoutFalseNegations(said.words).replace(/ (no changes?|nothing to change)(?= )/, '')
  const longestFirst = yesWords.map(padded).sort((a, b) => b.length - a.length)
  const rest = longestFirst.reduce((text, yes) => text.replaceAll(yes, ' '), whole)
  const isHarmless = (word: string): boolean => !word || AGREEABLE_WORDS.has(word) || topic.has(stemOf(word))
  return rest !== whole && !said.text.includes('?') && !hasQuestion(said) && rest.split(' ').every(isHarmless)
}
