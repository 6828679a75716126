import { ARTICLE, COMMON_WORDS } from '../../text/english.ts'
import { overlaps, type Span, sentenceOf, textOf, type Utterance, wordsAfter, wordsBefore } from '../../text/words.ts'
import type { FieldCues } from '../field-cues.ts'
import { type Candidate, EVIDENCE, type Situation } from './candidate.ts'
import type { TextSpan } from './text-spans.ts'

/** The words that stand before a place, and before any other name. */
const INTRODUCING: Record<string, RegExp> = { place: /^(in|near|around)$/, name: /^(under|for|at|am|i'm|is|it's)$/ }

/** Whether a span has the shape that a field's name calls for. */
function fits({ said, mentions }: Situation, span: TextSpan, { shape }: FieldCues): boolean {
  const { text, isName, isPart } = span
  const digits = text.replace(/\D/g, '').length
  if (isPart && !(shape === 'name-part' && span.to - span.from === 1) && (shape || isName)) return false
  const mention = mentions.find((other) => other.kind !== 'number' && overlaps(other, span))
  if (shape === 'email' || mention?.kind === 'email') return shape === 'email' && mention?.text === text
  if (shape && mention && !(mention.kind === 'url' && shape === 'name')) return false
  if (shape === 'code') return digits > 0 && isName && !/ \p{Ll}/u.test(text)
  if (!shape) return true
  const [before = ''] = wordsBefore(said, span)
  // Whoever is greeted or thanked is not the one who writes.
  if (/^(hi|hello|hey|thanks|dear)$/.test(before)) return false
  if (shape !== 'place') return /\p{L}/u.test(text) && (isName || !ARTICLE.test(before) || before === 'my')
  // "Leeds to York" is two places, though "The Old Mill at Ashby" may be one.
  const isTwo = / (to|from|and|or|on|for) /.test(text) || /^\S+ (at|in) /.test(text)
  return /\p{L}/u.test(text) && !isTwo && !(isName ? /^an?$/ : ARTICLE).test(before)
}

/** "From leeds", and "to york" after it, are places even without their capitals. */
function isInJourney(said: Utterance, span: Span): boolean {
  const before = wordsBefore(said, span).filter((word) => !/^(city|town)$/.test(word))
  const [after = 'to'] = wordsAfter(said, span)
  return (
    (before[0] === 'from' && after === 'to') ||
    (before[0] === 'to' && before.slice(2, 5).includes('from') && span.to - span.from === 1)
  )
}

/** "Sam's" in "Sam's account" is Sam, but "Luigi's" with nothing after it is a name as it stands. */
function withoutPossessive(said: Utterance, span: TextSpan): string {
  const next = said.words[span.to]
  const ownsSomething = next && !next.after && !next.hasCapital && !COMMON_WORDS.has(next.text)
  return ownsSomething ? span.text.replace(/['’]s$/, '') : span.text
}

export function textCandidates(situation: Situation, own: FieldCues, spans: TextSpan[]): Candidate[] {
  const { said, cues } = situation
  const { field, shape, direction } = own
  const isOnlyText = cues.filter((other) => other.field.kind === 'text').length === 1
  const fitting = spans.filter((span) =>
    span.isGivenName ? shape === 'name' && isOnlyText : fits(situation, span, own),
  )
  return fitting.map((span): Candidate => {
    const { from, to, text, isName, isGivenName } = span
    const isIntroduced = isName && !!shape && !!INTRODUCING[shape]?.test(wordsBefore(said, span)[0] ?? '')
    const isSure =
      isName || shape === 'email' || isGivenName || (shape === 'place' && !!direction && isInJourney(said, span))
    const evidence = isGivenName
      ? EVIDENCE.keyword * 2
      : shape === 'email'
        ? EVIDENCE.keyword
        : isIntroduced
          ? EVIDENCE.likely
          : 0
    return { from, to, text, field, value: withoutPossessive(said, span), evidence, needsPointing: !isSure }
  })
}

/** For a long text: each sentence, and the whole message. */
export function passageCandidates({ said }: Situation, { field }: FieldCues): Candidate[] {
  const sentences = said.words.flatMap(({ after }, from) =>
    after === 'stop' ? sentenceOf(said, { from, to: from }) : [],
  )
  const passage = (span: Span, text: string): Candidate => ({
    ...span,
    text,
    field,
    value: text,
    evidence: 0,
    needsPointing: true,
  })
  const whole = passage({ from: 0, to: said.words.length }, said.text.trim())
  return sentences.length > 1 ? [whole, ...sentences.map((span) => passage(span, textOf(said, span)))] : [whole]
}
