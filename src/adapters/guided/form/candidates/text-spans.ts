import { COMMON_WORDS } from '../../text/english.ts'
import { type Span, stemOf, textOf, type Utterance, type Word, wordsBefore } from '../../text/words.ts'

/** Words that could be the value of a text field. */
export interface TextSpan extends Span {
  text: string
  /** It is written as a proper name or a code, so it is surely a value of something. */
  isName: boolean
  /** It is one word of a longer name, or runs from a name into plain words. */
  isPart: boolean
  /** It is all that follows "call it". */
  isGivenName?: boolean
}

interface MarkedWord extends Word {
  isTaken: boolean
  /** It has a capital that is not due to its place in the sentence. */
  isProper: boolean
  hasDigit: boolean
  /** A common word, or one of the job's. */
  saysNothing: boolean
}

const MAX_WORDS = 8

function mark(said: Utterance, jobWords: ReadonlySet<string>, taken: Span[]): MarkedWord[] {
  const isShouted = !/\p{Ll}/u.test(said.text) && said.words.length > 3
  return said.words.map((word, at) => {
    const { text, after, hasCapital } = word
    const isTaken = taken.some(({ from, to }) => from <= at && at < to)
    const isProper = !isTaken && !isShouted && hasCapital && after !== 'stop' && !/^(i|i'\w+|ok|okay)$/.test(text)
    const saysNothing = !isProper && (COMMON_WORDS.has(text) || jobWords.has(stemOf(text)) || text === '&')
    return { ...word, isTaken, isProper, hasDigit: /\d/.test(text), saysNothing }
  })
}

/** Whether two neighbours belong to one name or code, as in "New Haven", "12 Mill Lane" and "0155 0100". */
function areOneName(first: MarkedWord | undefined, second: MarkedWord | undefined): boolean {
  if (!first || !second || second.after || first.isTaken || second.isTaken) return false
  if (second.isProper) return first.hasDigit || (first.hasCapital && !first.saysNothing)
  return second.hasDigit && (first.hasDigit || second.text.startsWith('#'))
}

/** "The" and "Will" may begin a name at the start of a sentence, where their capital shows nothing. */
const mayBeginName = (word: MarkedWord, next: MarkedWord | undefined): boolean =>
  !!next &&
  !next.after &&
  (word.hasCapital
    ? /^(the|will|may|a)$/.test(word.text) && next.isProper
    : /^(will|may)$/.test(word.text) && word.after === 'stop' && !next.saysNothing)

/** The words from "call it" up to the next punctuation, or the next value. */
function givenNameAt(said: Utterance, words: MarkedWord[], from: number): TextSpan | [] {
  const [last = '', before = ''] = wordsBefore(said, { from, to: from })
  if (!/^(called|named|titled)$/.test(last) && !(last === 'it' && /^(call|name)$/.test(before))) return []
  const ends = words.findIndex(
    (word, at) => at >= from && (word.isTaken || (at > from && (word.after || /^(and|please)$/.test(word.text)))),
  )
  let to = ends < 0 ? words.length : ends
  while (to > from && /^(at|on|for)$/.test(words[to - 1]?.text ?? '')) to--
  return to > from
    ? { from, to, text: textOf(said, { from, to }), isName: false, isPart: false, isGivenName: true }
    : []
}

/** Every run of words that could stand in a text field, other than those that are `taken`. */
export function findTextSpans(said: Utterance, jobWords: ReadonlySet<string>, taken: Span[]): TextSpan[] {
  const words = mark(said, jobWords, taken)
  const spans = words.flatMap((_, from) => givenNameAt(said, words, from))
  for (const [from, first] of words.entries()) {
    if (first.saysNothing && !mayBeginName(first, words[from + 1])) continue
    for (const [offset, last] of words.slice(from, from + MAX_WORDS).entries()) {
      const to = from + offset + 1
      // A comma stays inside a value only between names, as in "Paris, Texas".
      const isJoined = !offset || !last.after || (last.after === 'comma' && last.isProper && words[to - 2]?.hasCapital)
      if (last.isTaken || !isJoined) break
      const cutsName = areOneName(words[from - 1], first) || areOneName(last, words[to])
      if (last.saysNothing || (cutsName && offset)) continue
      const isName = (last.isProper || last.hasDigit) && (first.hasCapital || first.hasDigit)
      const isMixed = !isName && words.slice(from, to).some(({ isProper }) => isProper)
      spans.push({ from, to, text: textOf(said, { from, to }), isName, isPart: cutsName || isMixed })
    }
  }
  return spans
}
