import type { ParsedComponents } from 'chrono-node'
import type { Language } from './languages.ts'

/** Far longer than any date that somebody would say. */
const MAX_LENGTH = 80

/** Lower case with single spaces. Accents stay, since chrono's patterns have them. Overlong text comes back empty. */
export function toPhrase(text: string): string {
  const phrase = text.trim().replace(/\s+/g, ' ')
  return phrase.length > MAX_LENGTH ? '' : phrase.toLowerCase().replaceAll('’', "'").replace(/[.!]$/, '')
}

/** The little words that may stand before a date or a time without changing it, as "after" would. */
const LEADING = /^((on|at|the|am|um|le|à|el|a las?|il|alle|op|om|às?|no|na|på|в|у) )*$/

/** What chrono makes of a phrase, if that is one moment and leaves no word unexplained. */
export function parseWhole(phrase: string, { dates }: Language, now: Date): ParsedComponents | undefined {
  const [result] = dates.parse(phrase, now)
  const isWhole = result && LEADING.test(phrase.slice(0, result.index)) && phrase.endsWith(result.text.trim())
  return isWhole && !result.end ? result.start : undefined
}
