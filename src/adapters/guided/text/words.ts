import { humanise } from '../../../core/humanise.ts'
import { memoize } from '../../../core/memoize.ts'
import { COMMON_WORDS } from './english.ts'

export interface Word {
  /** In lower case. */
  text: string
  /** Offsets in the message, in characters. */
  start: number
  end: number
  /** The punctuation before it. The first word follows a full stop. */
  after?: 'comma' | 'stop'
  hasCapital: boolean
}

export interface Utterance {
  text: string
  words: Word[]
}

/** A run of words: `to` is the index after the last. */
export interface Span {
  from: number
  to: number
}

/** A figure keeps its commas, and "2-door" is two words so that the number can be found. */
const WORD =
  /\b\d+(?=-\p{L}{3})|\b(?:one|two|three|four|five|six)(?=-\p{L})|(?:(?<!\S)-(?=\d)|[\p{L}\p{N}\p{Sc}#+&])(?:(?<=\d),(?=\d{3}\b)|[^\s,;!?()"“”])*/giu

/** A full stop after these does not end a sentence. */
const ABBREVIATION = /^(st|dr|mr|mrs|ms|mt|ft|jr|prof|\p{L})$/u

export function toUtterance(text: string): Utterance {
  const words: Word[] = []
  for (const { 0: found, index: start } of text.matchAll(WORD)) {
    const written = found.replace(/[.:'’…]{1,9}$/, '')
    const last = words.at(-1)
    const gap = text.slice(last?.end, start)
    const isStop = !last || /[!?\n]/.test(gap) || (gap.includes('.') && !ABBREVIATION.test(last.text))
    words.push({
      text: written.toLowerCase().replaceAll('’', "'"),
      start,
      end: start + written.length,
      after: isStop ? 'stop' : /[,;()]| [-–—] /.test(gap) ? 'comma' : undefined,
      hasCapital: /\p{Lu}/u.test(written),
    })
  }
  return { text, words }
}

export const textOf = ({ text, words }: Utterance, { from, to }: Span): string =>
  text.slice(words[from]?.start, words[to - 1]?.end)

export const plainTextOf = (words: Word[]): string => words.map(({ text }) => text).join(' ')

export const wordAt = (at: number): Span => ({ from: at, to: at + 1 })

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to

/** Works something out once for each span of a message, however many fields have that span as a candidate. */
export function perSpan<Value>(compute: (said: Utterance, span: Span) => Value): typeof compute {
  const cacheOf = memoize((_: Utterance) => new Map<number, Value>())
  return (said, span) => {
    const cache = cacheOf(said)
    const key = span.from * (said.words.length + 1) + span.to
    if (!cache.has(key)) cache.set(key, compute(said, span))
    return cache.get(key) as Value
  }
}

/** The words that lead up to a span since the last punctuation, the nearest first. */
export function wordsBefore({ words }: Utterance, { from }: Span): string[] {
  const before: string[] = []
  for (let at = from; at > 0 && !words[at]?.after; at--) before.push((words[at - 1] as Word).text)
  return before
}

/** The words that follow a span, up to the next punctuation. */
export function wordsAfter({ words }: Utterance, { to }: Span): string[] {
  const after: string[] = []
  for (let at = to; words[at] && !words[at]?.after; at++) after.push((words[at] as Word).text)
  return after
}

export function sentenceOf({ words }: Utterance, { from }: Span): Span {
  let [start, end] = [from, from + 1]
  while (start > 0 && words[start]?.after !== 'stop') start--
  while (words[end] && words[end]?.after !== 'stop') end++
  return { from: start, to: end }
}

export function sentenceWords(said: Utterance, span: Span): Word[] {
  const { from, to } = sentenceOf(said, span)
  return said.words.slice(from, to)
}

export const stemOf = (word: string): string =>
  word.replace(/(?<=...)('s|ies|ing|ed|es|s|e|y)$/, '').replace(/(?<=...)e$/, '')

/** Whether two words are forms of one, or one begins the other, as "bath" does "bathroom". */
export function isAlike(a: string, b: string): boolean {
  // A stem keeps the first three letters, so most pairs are told apart without one.
  if (!a.startsWith(b.slice(0, 3))) return false
  const [short = '', long = ''] = [stemOf(a), stemOf(b)].sort((x, y) => x.length - y.length)
  return short === long || (long.startsWith(short) && (short.length > 3 || (short.length === 3 && long.length > 6)))
}

/** The words of a name or a description, with `camelCase` and `snake_case` taken apart. */
export const wordsIn = (text: string): string[] =>
  humanise(text)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? []

export const keywordsIn = (text: string): string[] =>
  wordsIn(text).filter((word) => word.length > 1 && !COMMON_WORDS.has(word))
