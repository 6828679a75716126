import { PEOPLE } from '../../text/english.ts'
import type { Mention } from '../../text/mentions.ts'
import { wordsBefore } from '../../text/words.ts'
import { type FieldCues, isAmong } from '../field-cues.ts'
import { type Candidate, EVIDENCE, nounsAfter, type Situation } from './candidate.ts'

type Support = Pick<Candidate, 'evidence' | 'needsPointing'>

const UNCLEAR: Support = { evidence: 0, needsPointing: true }

const SPAN_OF_TIME = /^(minute|hour|day|week|month|year)s?$/

const AMOUNT_OF_MONEY = /\p{Sc}|\d ?\p{L}{3}$|(dollar|buck|euro|pound)s?$/iu

/** What a number's unit says of a field. Nothing where it counts something else. */
function supportOfUnit({ said, cues }: Situation, own: FieldCues, mention: Mention): Support | undefined {
  if (AMOUNT_OF_MONEY.test(mention.text))
    return own.counts === 'money' ? { evidence: EVIDENCE.keyword } : own.counts ? undefined : UNCLEAR
  const nouns = nounsAfter(said, mention)
  if (!nouns.length) {
    const isParty = own.counts === 'people' && wordsBefore(said, mention)[0] === 'for'
    return { evidence: isParty ? EVIDENCE.unmistakable : 0 }
  }
  const numbers = cues.filter(({ field }) => field.kind === 'number')
  for (const noun of nouns) {
    const named = numbers.filter(({ keywords }) => isAmong(noun, keywords))
    const counted = named.length || !PEOPLE.test(noun) ? named : numbers.filter(({ counts }) => counts === 'people')
    if (counted.length) return counted.includes(own) ? { evidence: EVIDENCE.keyword } : undefined
    if (PEOPLE.test(noun)) return own.counts ? undefined : UNCLEAR
  }
  // Six months are not six years.
  if (SPAN_OF_TIME.test(nouns[0] as string) && own.keywords.some((word) => SPAN_OF_TIME.test(word))) return
  // "One" before some other noun is mostly an article, or part of the job's name.
  return /^one$/i.test(mention.text) ? undefined : UNCLEAR
}

/** A bare "7" for a time, or a day for a date and time, is sent on so that its refusal asks for the rest. */
function isPartOfAnswer({ said, asked }: Situation, { field }: FieldCues, mention: Mention): boolean {
  if (field.kind === 'date-time') return mention.kind === 'date' || mention.kind === 'time'
  const isBare = mention.kind === 'number' && !nounsAfter(said, mention).length
  return field.kind === 'time' && isBare && asked.includes(field) && !asked.some(({ kind }) => kind === 'number')
}

/** For a field of numbers, dates, times or addresses. */
export function mentionCandidates(situation: Situation, own: FieldCues): Candidate[] {
  const { field } = own
  const isAlone = situation.cues.filter((other) => other.field.kind === field.kind).length === 1
  return situation.mentions.flatMap((mention): Candidate | [] => {
    const { from, to, text, kind } = mention
    const support: Support | undefined =
      kind !== field.kind
        ? isPartOfAnswer(situation, own, mention)
          ? { evidence: 0 }
          : undefined
        : kind === 'number'
          ? supportOfUnit(situation, own, mention)
          : { evidence: isAlone ? EVIDENCE.unmistakable : 0 }
    return support ? { from, to, text, field, value: text, ...support } : []
  })
}
