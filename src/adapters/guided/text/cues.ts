import {
  COMMON_WORDS,
  CONJUNCTION,
  CORRECTION,
  END,
  NEGATED_AFTER,
  NEGATION,
  NOT_NEGATION,
  QUESTION,
  REJECTION,
  REMOVAL,
  START,
} from './english.ts'
import { plainTextOf, type Span, sentenceOf, type Utterance, wordsAfter, wordsBefore } from './words.ts'

export type Direction = 'start' | 'end'

/** The words of its own clause that lead up to a span, the nearest first. */
function clauseBefore(said: Utterance, span: Span): string[] {
  const before = wordsBefore(said, span)
  const begins = before.findIndex((word) => CONJUNCTION.test(word))
  return begins < 0 ? before : before.slice(0, begins)
}

const isInChange = (clause: string[]): boolean =>
  clause.some((word, at) => /^(change|switch|update)$/.test(word) || (word === 'move' && clause[at - 1] === 'it'))

/** In "no ham, olives or onion", the words that lead up to the list's first item. */
function beforeList(said: Utterance, span: Span): string[] {
  const { from, to } = sentenceOf(said, span)
  const isInList = said.words.slice(span.from - 1, to).some(({ text }, at) => at < 6 && /^n?or$/.test(text))
  const opens = said.words.findLastIndex(
    ({ text }, at) => at >= from && at < span.from && /^(no|without|neither)$/.test(text),
  )
  const isUnbroken =
    opens >= 0 && said.words.slice(opens + 1, span.from).every(({ text }) => text === 'or' || !COMMON_WORDS.has(text))
  return isInList && isUnbroken && !said.words[opens + 1]?.after ? ['without'] : []
}

/** "Not on Friday", "instead of tea", "I never opened it", "Tuesday doesn't work". */
export function isNegated(said: Utterance, span: Span): boolean {
  const before = clauseBefore(said, span)
  if (before[0] === 'from' && isInChange(before)) return true
  if (REJECTION.test(wordsBefore(said, span).slice(0, 4).reverse().join(' '))) return true
  if (
    NEGATED_AFTER.test(
      wordsAfter(said, span)
        .slice(0, 4)
        .join(' ')
        .replace(/^(and|but|so|or|if|i|we|it) .*/, ''),
    )
  )
    return true
  const clause = before.slice(0, 6).reverse().join(' ').replace(NOT_NEGATION, '').replace('no one', 'nobody')
  // In "no make it Friday" and "no 15", the no answers the last question.
  const answers = /^no (wait|sorry|i|i'm|it|it's|make|the|my|we|at|on|\S*\d\S*|\w+day|tomorrow)\b/.test(
    `${clause} ${said.words[span.from]?.text}`,
  )
  return [...clause.split(' ').slice(answers ? 1 : 0), ...beforeList(said, span)].some((word) => NEGATION.test(word))
}

/** "Remove the nuts", but not "don't forget the nuts". */
export function isRemoved(said: Utterance, span: Span): boolean {
  const clause = clauseBefore(said, span)
  const at = clause.slice(0, 4).findIndex((word) => REMOVAL.test(word))
  return at >= 0 && !/^(not|never|dont)$|n't$/.test(clause[at + 1] ?? '')
}

export const isCorrection = ({ words }: Utterance): boolean => CORRECTION.test(plainTextOf(words))

/** Whether a span is in a question for information, such as "are you open on Sunday?". */
export function isInQuestion(said: Utterance, span: Span): boolean {
  const { from, to } = sentenceOf(said, span)
  const words = said.words.slice(from, to)
  const starts = words.flatMap(({ after }, at) => (after ? plainTextOf(words.slice(at, at + 3)) : []))
  return starts.some(
    (start) => QUESTION.test(start.replace(/^(and|but|so|also) /, '')) && !/^do (it|not|that)/.test(start),
  )
}

export const hasQuestion = (said: Utterance): boolean =>
  said.words.some(({ after }, from) => after === 'stop' && isInQuestion(said, { from, to: from + 1 }))

/** Whether the cues here apply at all. A single word passes in any language. */
export function isEnglish({ words }: Utterance): boolean {
  // Many languages have one of the shortest, such as "in".
  const common = words.filter(({ text }) => COMMON_WORDS.has(text))
  return words.length < 2 || common.length > 1 || common.some(({ text }) => text.length > 2 || text === 'no')
}

/** A journey starts by leaving and ends by arriving, and a stay the other way round. */
export function directionOfWord(word: string, isStay: boolean): Direction | undefined {
  if (isStay && /^(arriv|leav|depart)/.test(word)) return word.startsWith('arriv') ? 'start' : 'end'
  return START.test(word) ? 'start' : END.test(word) ? 'end' : undefined
}

interface DirectionOptions {
  /** How many words back the cue may stand, apart from those that are skipped. */
  reach: number
  isSkipped(word: string): boolean
  isStay: boolean
}

/** "From Leeds", "until Monday". */
export function directionOf(
  said: Utterance,
  span: Span,
  { reach, isSkipped, isStay }: DirectionOptions,
): Direction | undefined {
  const clause = clauseBefore(said, span).filter((word) => !isSkipped(word))
  const isChange = isInChange(clause)
  for (const [at, word] of clause.slice(0, isChange ? 6 : reach).entries()) {
    const pair = `${clause[at + 1]} ${word}`
    if (pair === 'out of' || (/^(check|start)\w* (in|at)$/.test(pair) && (reach > 1 || pair.startsWith('start'))))
      return 'start'
    if ((/^check\w* out$/.test(pair) && reach > 1) || /^(leav|depart|head)\w* for$/.test(pair)) return 'end'
    // Further back "to" belongs to a verb, and in "change it from A to B" neither word is about a journey.
    if ((word === 'to' && at > 0) || (isChange && (word === 'to' || word === 'from'))) continue
    const direction = directionOfWord(word, isStay)
    if (direction) return direction
  }
}
