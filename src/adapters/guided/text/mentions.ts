import { isRecognised, type Readers } from '../../../core/reading/reading.ts'
import { COMMON_WORDS } from './english.ts'
import { type Span, textOf, type Utterance, wordsAfter, wordsBefore } from './words.ts'

/** Words that code can tell are a value of some kind, whichever field they are for. */
export interface Mention extends Span {
  kind: 'email' | 'url' | 'date-time' | 'date' | 'time' | 'number'
  text: string
}

/** Only this much of a message is read: about a page, which a small model can still search. */
export const MAX_MESSAGE_CHARS = 3000

/** "Half past six in the evening" is six words. */
const MAX_WORDS = { email: 1, url: 1, 'date-time': 12, date: 7, time: 8, number: 9 }

const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?'

/** Matches even a day that does not exist, such as 30 February, so that the form can report it. */
const DAY_AND_MONTH = RegExp(
  `^(\\d\\d?\\w{0,2} (of )?${MONTH}|${MONTH} \\d\\d?\\w{0,2})(,? \\d{4})?$|^\\d{4}-\\d\\d-\\d\\d$`,
  'i',
)

/** As in "the 5th floor" and "at 12 Mill Lane". */
const hasNounAfter = (said: Utterance, span: Span): boolean => {
  const [next] = wordsAfter(said, span)
  return !!next && (next === 'one' || !(COMMON_WORDS.has(next) || /^(today|tomorrow|tonight|next|\w+day)$/.test(next)))
}

function isDate(said: Utterance, span: Span, text: string, readers: Readers): boolean {
  const isOrdinal = /^(on )?(the )?\S+(st|nd|rd|th)$/i.test(text) && !/month$/i.test(text)
  // "Sun", "sat" and "first" are other words more often than they are dates.
  if (/^(on |the )?(sun|sat|wed|mon)$/.test(text) || (isOrdinal && !/\d|^(on )?the /i.test(text))) return false
  const isHourOfToday =
    /^(this|tonight)/i.test(text) &&
    /(morning|afternoon|evening|night)$/i.test(text) &&
    /\d|clock/.test(wordsBefore(said, span)[0] ?? '')
  if (isHourOfToday || /^(road|rd|street|st|lane|avenue|ave|drive|close|way)$/.test(wordsAfter(said, span)[0] ?? ''))
    return false
  if (isOrdinal && hasNounAfter(said, span)) return false
  return isRecognised(readers.date(text)) || DAY_AND_MONTH.test(text)
}

function isTime(said: Utterance, span: Span, text: string, readers: Readers): boolean {
  if (/^(around|about) /i.test(text)) return false
  const isMarked =
    /:|\d ?[ap]\.?m|\dh|\b([ap]\.?m|clock|noon|midday|midnight|morning|afternoon|evening|night|tonight|past|quarter|uhr)\b/i
  const mayBeTime = isMarked.test(text) || (/^at (\S{1,2}|\D+|\d\d?\.\d\d)$/i.test(text) && !hasNounAfter(said, span))
  return mayBeTime && isRecognised(readers.time(text))
}

/** "One" is mostly a pronoun, as in "that one" and "one of them". */
function isPronoun(said: Utterance, span: Span): boolean {
  const [[before = '', verb = ''], [after]] = [wordsBefore(said, span), wordsAfter(said, span)]
  if (/^(the|that|this|which|no|any|another|each)$/.test(before) || /^(of|has|is|was)$/.test(after ?? '')) return true
  if (hasNounAfter(said, span)) return false
  return /^(look|search|ask)/.test(verb + before) || !/^(|for|just|only|is|be|it|to|so)$/.test(before)
}

/** The words on either side that change what a mention means: "after Tuesday", "Monday in April", "add $10". */
const MODIFIERS: Partial<Record<Mention['kind'], [before: RegExp, after: RegExp]>> = {
  date: [
    /\b(after|before|every|first|second|third|(weeks?|month) (on|from|after)|(next|last) month)$/,
    RegExp(`^(after next|(in|of) ${MONTH}|(next|last) month|week)\\b`),
  ],
  number: [
    /\b(add|another|minus|plus|half|quarter|point|since)( an?| of an?)?$/,
    /^(off|less|extra|and a (half|quarter)|point)\b/,
  ],
}

/**
 * Extends each mention over the words that change its meaning, and joins adjacent numbers ("one fifty"). A part of
 * a value would be a wrong value, whereas the form can read the whole or reject it with a reason.
 */
function joinFragments(said: Utterance, mentions: Mention[]): Mention[] {
  const joined: Mention[] = []
  for (const mention of mentions) {
    const [before, after] = MODIFIERS[mention.kind] ?? []
    const count = (found: RegExpExecArray | null | undefined): number => found?.[0].split(' ').length ?? 0
    const from = mention.from - count(before?.exec(wordsBefore(said, mention).slice(0, 4).reverse().join(' ')))
    const to = mention.to + count(after?.exec(wordsAfter(said, mention).slice(0, 4).join(' ')))
    const last = joined.at(-1)
    const areNumbers = last?.kind === 'number' && mention.kind === 'number'
    const continues = areNumbers && last.to >= from && !said.words[from]?.after && !hasNounAfter(said, mention)
    const span = { from: continues ? last.from : Math.max(from, last?.to ?? 0), to }
    if (continues) joined.pop()
    if (span.from < span.to) joined.push({ kind: mention.kind, ...span, text: textOf(said, span) })
  }
  return joined
}

/** Every mention in a message, the longest first, so that the 4 of "4 March" is no number. */
export function findMentions(said: Utterance, readers: Readers, hasDateTime: boolean): Mention[] {
  const tests: [Mention['kind'], (span: Span, text: string) => boolean][] = [
    ['email', (_, text) => /^[^@]+@[^@]+$/.test(text)],
    ['url', (_, text) => /^(https?:\/\/\S+|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(\/\S*)?)$/i.test(text)],
    ['date-time', (_, text) => hasDateTime && isRecognised(readers.dateTime(text))],
    // A date's reader skips a time that follows it, which is a mention of its own here.
    ['date', (span, text) => !/\d:\d/.test(text) && isDate(said, span, text, readers)],
    ['time', (span, text) => isTime(said, span, text, readers)],
    ['number', (span, text) => isRecognised(readers.number(text)) && !(/^one$/i.test(text) && isPronoun(said, span))],
  ]
  const { words } = said
  const mentions: Mention[] = []
  const isFree = words.map(() => true)
  for (const [kind, test] of tests)
    for (let from = 0; from < words.length; from++) {
      let end = from
      const limit = Math.min(from + MAX_WORDS[kind], words.length)
      while (end < limit && isFree[end] && (end === from || words[end]?.after !== 'stop')) end++
      for (let to = end; to > from; to--) {
        const text = textOf(said, { from, to })
        if (!test({ from, to }, text)) continue
        mentions.push({ kind, from, to, text })
        isFree.fill(false, from, to)
        break
      }
    }
  mentions.sort((a, b) => a.from - b.from)
  return joinFragments(said, mentions)
}
