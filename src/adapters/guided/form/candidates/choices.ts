import type { ModelField } from '../../../../core/model/model-form.ts'
import { isEnglish, isNegated, isRemoved } from '../../text/cues.ts'
import { COMMON_WORDS, HEDGE, NO_PREFERENCE } from '../../text/english.ts'
import {
  keywordsIn,
  overlaps,
  perSpan,
  plainTextOf,
  type Span,
  sentenceWords,
  stemOf,
  textOf,
  toUtterance,
  type Word,
  wordsAfter,
} from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'
import { type Candidate, followsName, nounsAfter, type ParsedMessage, SCORE } from './candidate.ts'

const MAX_LABEL_WORDS = 8

type Option = NonNullable<ModelField['options']>[number]

/** Signs are kept, since only they tell "O+" from "O-". */
const nameOf = (words: Word[]): string => words.map(({ text }) => stemOf(text.replace(/(?<=....)ly$/, ''))).join(' ')

const nameAt = perSpan(({ words }, { from, to }) => nameOf(words.slice(from, to)))

/** Indexes choices by label, by value, and (after a `~`) by their label's first word, such as "Royal" of "Royal Mail". */
function indexOptions(options: Option[], jobWords: ReadonlySet<string>): Map<string, Set<Option>> {
  const [whole, parts] = [new Map<string, Set<Option>>(), new Map<string, Set<Option>>()]
  const add = (index: typeof whole, name: string, option: Option): unknown =>
    index.set(name, (index.get(name) ?? new Set<Option>()).add(option))
  for (const option of options) {
    const names = [option.label, `${option.value}`]
    const spellings = names.flatMap((name) => [name, name.replace(/(?<=\p{L})[-_](?=\p{L})/gu, ' ')])
    for (const spelling of spellings) add(whole, nameOf(toUtterance(spelling).words), option)
    const [first = ''] = keywordsIn(option.label)
    if (first.length > 3 && !jobWords.has(stemOf(first))) add(parts, `~${stemOf(first)}`, option)
  }
  return new Map([...parts, ...whole])
}

function toCandidate(
  parsed: ParsedMessage,
  cue: FieldCues,
  span: Span,
  option: Option,
  isPart: boolean,
): Candidate | undefined {
  const { said, mentions, jobWords, asked } = parsed
  const { field } = cue
  const text = textOf(said, span)
  const isAsked = asked.includes(field)
  const isNamed = followsName(said, span, cue) || isAmong(wordsAfter(said, span)[0], cue.names)
  const isInLongerMention = mentions.some(
    (other) => overlaps(other, span) && other.to - other.from > span.to - span.from,
  )
  // A choice such as "A", "No" or "2" is also an everyday word.
  const isEveryday = COMMON_WORDS.has(text.toLowerCase()) || /^\d+$/.test(text)
  if (isInLongerMention || (isEveryday && !isNamed && !(isAsked && said.words.length < 4))) return

  // "Standard time" and "Green Street" are about something else than the choices Standard and Green.
  const [noun] = nounsAfter(said, span)
  const before = said.words[span.from - 1]
  const first = said.words[span.from]
  const isInName =
    first?.hasCapital && !first.after && before?.hasCapital && before.after !== 'stop' && !COMMON_WORDS.has(before.text)
  const isDoubtful = !isNamed && (isInName || (!!noun && !jobWords.has(stemOf(noun))) || (isPart && !first?.hasCapital))
  const score = isNamed ? SCORE.keyword : isDoubtful ? 0 : SCORE.unmistakable
  return { ...span, field, text, value: option.value, score, needsModel: isDoubtful && (!isAsked || !!isInName) }
}

export function choiceCandidates(parsed: ParsedMessage, cue: FieldCues): Candidate[] {
  const { words } = parsed.said
  const index = indexOptions(cue.field.options ?? [], parsed.jobWords)
  const found: Candidate[] = []
  for (let from = 0; from < words.length; from++)
    for (let to = Math.min(from + MAX_LABEL_WORDS, words.length); to > from; to--) {
      const name = nameAt(parsed.said, { from, to })
      const [option, other] = index.get(name) ?? index.get(`~${name}`) ?? []
      const candidate = option && !other && toCandidate(parsed, cue, { from, to }, option, !index.has(name))
      if (!candidate) continue
      found.push(candidate)
      from = to - 1
      break
    }
  return found
}

/** Words that end a field's name, as in "room service", and say less than the word before them. */
const VAGUE = /^(service|option|options|status|required|requested|included|enabled|entry|access)$/

/** Finds a boolean field's name in the message: "with parking", "I never opened it", "unopened". */
export function booleanCandidates({ said, topic }: ParsedMessage, { field, names }: FieldCues): Candidate[] {
  const name = names.findLast((word) => !topic.has(stemOf(word)) && !VAGUE.test(word)) ?? names.at(-1)
  if (!name) return []
  const isName = (word: string): boolean => stemOf(word.replaceAll('-', '')) === stemOf(name)
  return said.words.flatMap(({ text }, from): Candidate | [] => {
    const isOpposite = !isName(text) && isName(text.replace(/^(un|non-?)|-free$/, ''))
    if (!isOpposite && !isName(text) && !text.split('-').some(isName)) return []
    const span = { from, to: from + 1 }
    const words = plainTextOf(sentenceWords(said, span))
    // "My husband is a smoker" is about somebody else.
    if (NO_PREFERENCE.test(words) || HEDGE.test(words) || /^(my|our) \S+ (is|was|has) an? /.test(words)) return []
    const isDenied = isNegated(said, span) || isRemoved(said, span)
    // Negations are recognised only in English, so in another language the word alone settles nothing.
    return isEnglish(said) ? { ...span, field, text, value: isOpposite === isDenied, score: SCORE.keyword } : []
  })
}
