import type { ModelField } from '../../../../core/model/model-form.ts'
import { COMMON_WORDS } from '../../text/english.ts'
import {
  keywordsIn,
  overlaps,
  type Span,
  stemOf,
  textOf,
  toUtterance,
  type Word,
  wordsAfter,
} from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'
import { type Candidate, EVIDENCE, followsName, nounsAfter, type Situation } from './candidate.ts'

const MAX_LABEL_WORDS = 8

type Option = NonNullable<ModelField['options']>[number]

/** Signs stay, since they are all that tells "O+" from "O-". */
const nameOf = (words: Word[]): string => words.map(({ text }) => stemOf(text.replace(/(?<=....)ly$/, ''))).join(' ')

/** The choices by their label, their value, and the first word of their label, as "Royal" is of "Royal Mail". */
function indexOptions(options: Option[], jobWords: ReadonlySet<string>): Map<string, Set<Option>> {
  const [whole, parts] = [new Map<string, Set<Option>>(), new Map<string, Set<Option>>()]
  const add = (index: typeof whole, name: string, option: Option): unknown =>
    index.set(name, (index.get(name) ?? new Set<Option>()).add(option))
  for (const option of options) {
    const spellings = [option.label, `${option.value}`].flatMap((name) => [
      name,
      name.replace(/(?<=\p{L})[-_](?=\p{L})/gu, ' '),
    ])
    for (const spelling of spellings) add(whole, nameOf(toUtterance(spelling).words), option)
    const [first = ''] = keywordsIn(option.label)
    if (first.length > 3 && !jobWords.has(stemOf(first))) add(parts, `~${stemOf(first)}`, option)
  }
  return new Map([...parts, ...whole])
}

function toCandidate(
  situation: Situation,
  own: FieldCues,
  span: Span,
  option: Option,
  isPart: boolean,
): Candidate | undefined {
  const { said, mentions, jobWords, asked } = situation
  const { field } = own
  const text = textOf(said, span)
  const isAsked = asked.includes(field)
  const isNamed = followsName(said, span, own) || isAmong(wordsAfter(said, span)[0], own.names)
  const isInLongerMention = mentions.some(
    (other) => overlaps(other, span) && other.to - other.from > span.to - span.from,
  )
  // A choice such as "A", "No" or "2" is also an everyday word.
  const isEveryday = COMMON_WORDS.has(text.toLowerCase()) || /^\d+$/.test(text)
  if (isInLongerMention || (isEveryday && !isNamed && !(isAsked && said.words.length < 4))) return

  // "Standard time" and "Green Street" are about something else than the choices Standard and Green.
  const [noun] = nounsAfter(said, span)
  const before = said.words[span.from - 1]
  const isInName =
    said.words[span.from]?.hasCapital &&
    !said.words[span.from]?.after &&
    before?.hasCapital &&
    before.after !== 'stop' &&
    !COMMON_WORDS.has(before.text)
  const isDoubtful =
    !isNamed && (isInName || (!!noun && !jobWords.has(stemOf(noun))) || (isPart && !said.words[span.from]?.hasCapital))
  const evidence = isNamed ? EVIDENCE.keyword : isDoubtful ? 0 : EVIDENCE.unmistakable
  return { ...span, field, text, value: option.value, evidence, needsPointing: isDoubtful && (!isAsked || !!isInName) }
}

/** The choices that a message names, each by its longest name. */
export function choiceCandidates(situation: Situation, own: FieldCues): Candidate[] {
  const { words } = situation.said
  const index = indexOptions(own.field.options ?? [], situation.jobWords)
  const found: Candidate[] = []
  for (let from = 0; from < words.length; from++)
    for (let to = Math.min(from + MAX_LABEL_WORDS, words.length); to > from; to--) {
      const name = nameOf(words.slice(from, to))
      const [option, other] = index.get(name) ?? index.get(`~${name}`) ?? []
      const candidate = option && !other && toCandidate(situation, own, { from, to }, option, !index.has(name))
      if (!candidate) continue
      found.push(candidate)
      from = to - 1
      break
    }
  return found
}
