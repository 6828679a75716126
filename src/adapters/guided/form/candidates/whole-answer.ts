import { COMMON_WORDS, LEAD_IN } from '../../text/english.ts'
import { overlaps, type Span, textOf, type Utterance } from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'
import { type Candidate, EVIDENCE, type Situation } from './candidate.ts'

const PHONE_NUMBER = /\+?\(?\d[\d ().-]{4,30}\d/g

/** A message without the words around its value: "Leeds" of "Oh, my town is Leeds, thanks". */
export function answerIn({ words }: Utterance, { names }: FieldCues): Span {
  let [from, to] = [0, words.length]
  while (
    from < to - 1 &&
    (LEAD_IN.test(words[from]?.text ?? '') ||
      (isAmong(words[from]?.text, names) && /^(is|number)$/.test(words[from + 1]?.text ?? '')))
  )
    from++
  while (to > from + 1 && /^(please|thanks|thank|you)$/.test(words[to - 1]?.text ?? '')) to--
  return { from, to }
}

/** Whether an answer is all one value of a field's shape, so that no part of it should be taken for the whole. */
function isOneValue({ said, cues }: Situation, own: FieldCues, { from, to }: Span): boolean {
  const words = said.words.slice(from, to)
  const hasDigit = words.some(({ text }) => /\d/.test(text))
  if (own.shape === 'code')
    return (
      hasDigit &&
      words.every(
        ({ text, after }, at) => !(at && after) && (/\d/.test(text) || (text.length <= 4 && !COMMON_WORDS.has(text))),
      )
    )
  if (own.shape === 'name')
    return (
      words.length > 1 &&
      words.length < 5 &&
      !/^(hi|hello|hey|thanks)$/.test(words[0]?.text ?? '') &&
      words.every(({ hasCapital, after }, at) => hasCapital && !(at && after))
    )
  const isOnlyPlace =
    own.shape === 'place' && !cues.some((other) => other !== own && (other.shape === 'place' || other.shape === 'code'))
  const startsAsAddress = /^(\d|(flat|apt|apartment|unit|suite|po)$)/.test(words[0]?.text ?? '')
  const isPlain = words.every(
    ({ text, after }, at) =>
      !COMMON_WORDS.has(text) || text === 'may' || !(at === 0 || after === 'stop' || !words[at]?.hasCapital),
  )
  return isOnlyPlace && hasDigit && startsAsAddress && words.length > 2 && isPlain
}

/** Values that punctuation or common words would cut in pieces: "(555) 123-4567", "Flat 2, 14 High Street". */
export function wholeCandidates(situation: Situation, own: FieldCues, taken: Span[]): Candidate[] {
  const { said, asked } = situation
  const { field } = own
  const isFree = (span: Span): boolean => !taken.some((other) => overlaps(other, span))
  if (own.shape === 'phone')
    return [...said.text.matchAll(PHONE_NUMBER)].flatMap(({ 0: text, index }) => {
      const from = said.words.findIndex(({ end }) => end > index)
      const span = { from, to: said.words.findLastIndex(({ start }) => start < index + text.length) + 1 }
      const isPhone = text.replace(/\D/g, '').length > 5 && isFree(span) && !/\p{L}/u.test(textOf(said, span))
      return isPhone ? { ...span, field, text, value: text, evidence: 0 } : []
    })
  const span = answerIn(said, own)
  const isNamed = said.words.slice(0, span.from).some(({ text }) => isAmong(text, own.names))
  if (!(asked.includes(field) || isNamed) || !isFree(span) || !isOneValue(situation, own, span)) return []
  const text = textOf(said, span)
  return [{ ...span, field, text, value: text, evidence: own.shape === 'name' ? 0 : EVIDENCE.keyword }]
}
