import type { ParsedComponents } from 'chrono-node'
import { perLocale } from '../per-locale.ts'
import { twoDigits } from '../plain.ts'
import type { DateOptions, Reading } from '../reading.ts'
import type { Language } from './languages.ts'
import { parseWhole, toPhrase } from './languages.ts'
import { withFigures } from './number.ts'

/** A day and month that passed within this many days could mean that date or next year's. */
const RECENT_DAYS = 90

const NOT_A_DATE: Reading<string> = { problem: 'not-a-date' }

const DAY_OF_MONTH =
  /^(?:(\p{L}+day),? )?(?:the )?(\d\d?(?:st|nd|rd|th)|[\p{L} -]+?(?:st|nd|rd|th))(?: of)?(?: (this|next|last) month)?$/u

const TWO_DAYS_AWAY = new Map([
  ['day after tomorrow', 2],
  ['day before yesterday', -2],
])

const shifted = (day: Date, days: number): Date => new Date(day.getFullYear(), day.getMonth(), day.getDate() + days, 12)

const daysUntil = (day: Date, now: Date): number =>
  Math.round((shifted(day, 0).getTime() - shifted(now, 0).getTime()) / 86_400_000)

const found = (day: Date | undefined): Reading<string> =>
  day ? { value: `${day.getFullYear()}-${twoDigits(day.getMonth() + 1)}-${twoDigits(day.getDate())}` } : NOT_A_DATE

/** Returns `undefined` for 30 February, which `Date` would roll over. */
function realDay(year: number, month: number, date: number): Date | undefined {
  const day = new Date(year, month, date, 12)
  return day.getDate() === date ? day : undefined
}

/** The first of the days from today on, or with `isPast` the last one up to today. */
function nearest(days: (Date | undefined)[], now: Date, isPast: boolean): Date | undefined {
  const real = days.filter((day) => !!day)
  return isPast ? real.findLast((day) => daysUntil(day, now) <= 0) : real.find((day) => daysUntil(day, now) >= 0)
}

/** "The 9th" and "the 3rd of next month", which chrono does not read. */
function readDayOfMonth(phrase: string, english: Language, now: Date, isPast: boolean): Reading<string> | undefined {
  const [, weekday, ordinal, which] = DAY_OF_MONTH.exec(phrase) ?? []
  const date = ordinal && parseWhole(`${ordinal} of january 2000`, english, now)?.get('day')
  if (!date) return
  const inMonth = (months: number): Date | undefined => realDay(now.getFullYear(), now.getMonth() + months, date)
  const months = { this: 0, next: 1, last: -1 }[which ?? '']
  const day = months === undefined ? nearest([-2, -1, 0, 1, 2].map(inMonth), now, isPast) : inMonth(months)
  return weekday && parseWhole(weekday, english, now)?.get('weekday') !== day?.getDay() ? NOT_A_DATE : found(day)
}

function readWeekday(phrase: string, parts: ParsedComponents, now: Date, isPast: boolean): Reading<string> {
  const ahead = ((parts.get('weekday') as number) - now.getDay() + 7) % 7
  const isBare = !/ /.test(phrase.replace(/^\p{L}{1,2} /u, '')) && !/[上下先来]/.test(phrase)
  if (isBare) return ahead ? found(shifted(now, isPast ? ahead - 7 : ahead)) : { problem: 'ambiguous-weekday' }
  // Said on a Monday, "next Friday" is in four days to some people and in eleven to others.
  const isDisputed = /^next \p{L}+$/u.test(phrase) && ahead > 1 && daysUntil(parts.date(), now) > ahead
  return isDisputed ? { problem: 'ambiguous-weekday' } : found(parts.date())
}

function readWithoutYear(parts: ParsedComponents, now: Date, isPast: boolean): Reading<string> {
  const [month, date] = [(parts.get('month') as number) - 1, parts.get('day') as number]
  const days = [-1, 0, 1].map((years) => realDay(now.getFullYear() + years, month, date))
  if (parts.isCertain('weekday')) {
    const recent = days.filter((day) => day && daysUntil(day, now) >= -RECENT_DAYS && daysUntil(day, now) <= 0)
    return found([nearest(days, now, isPast), ...recent].find((day) => day?.getDay() === parts.get('weekday')))
  }
  const last = nearest(days, shifted(now, -1), true)
  if (!isPast && last && daysUntil(last, now) >= -RECENT_DAYS) return { problem: 'ambiguous-year' }
  return found(nearest(days, now, isPast))
}

const weeksLater = (day: Reading<string>, weeks: number): Reading<string> =>
  'value' in day ? found(shifted(new Date(`${day.value}T12:00`), weeks * 7)) : day

const spansOf = perLocale((tag): string[] => {
  const format = new Intl.RelativeTimeFormat(tag, { numeric: 'auto' })
  return (['week', 'month', 'year'] as const).flatMap((unit) =>
    [-1, 0, 1].map((by) => format.format(by, unit).toLowerCase()),
  )
})

/** chrono gives a day for "next week" and "this weekend", though they name none. */
const isVague = (phrase: string, { tag }: Language): boolean => spansOf(tag).some((span) => phrase.includes(span))

/** Reads "tomorrow", "next Tuesday", "the 9th" and "4 March". A date is in the future unless `isPast` is set. */
export function readSpokenDate(text: string, language: Language, options: DateOptions = {}): Reading<string> {
  const { needsYear, today: now = new Date() } = options
  const said = toPhrase(text)
    .replace(/^(on|later) /, '')
    .replace(/^((this|the) )?coming /, 'this ')
    .replace(/(?<=^\p{L}+) the (?=\d\d?\p{L}{2}\b)/u, ' ')
  // Numeric dates are left to `readDate`, which knows when day and month could be either way round.
  if (!/\p{L}/u.test(said) || /\d[/-]\d/.test(said)) return NOT_A_DATE
  const saysLast = /^last .*\d/.test(said)
  const phrase = saysLast ? said.slice('last '.length) : said
  const isPast = saysLast || !!options.isPast
  const inFigures = withFigures(phrase, language)

  if (language.tag === 'en' && !needsYear) {
    const [, count, day] = /^(a|\d) weeks? (?:on|from) (\p{L}+day|tomorrow)$/u.exec(inFigures) ?? []
    if (day) return weeksLater(readSpokenDate(day, language, options), Number(count) || 1)
    if (/^this (morning|afternoon|evening)$/.test(phrase)) return found(now)
    const beyond = TWO_DAYS_AWAY.get(phrase.replace(/^the /, ''))
    const reading = beyond ? found(shifted(now, beyond)) : readDayOfMonth(phrase, language, now, isPast)
    if (reading) return reading
  }
  const parts = parseWhole(phrase, language, now) ?? (inFigures !== phrase && parseWhole(inFigures, language, now))
  if (!parts || parts.isCertain('hour') || /week(end|day)|\b(few|several|couple)\b/.test(phrase)) return NOT_A_DATE
  if (!parts.isCertain('day'))
    return parts.isCertain('weekday') && !needsYear ? readWeekday(phrase, parts, now, isPast) : NOT_A_DATE
  if (!parts.isCertain('year')) return needsYear ? { problem: 'ambiguous-year' } : readWithoutYear(parts, now, isPast)

  const hasShortYear = /\d\D+\d/.test(phrase) && !/\d{4}/.test(phrase)
  if (hasShortYear) return { problem: 'ambiguous-year' }
  if (!parts.isCertain('weekday')) return isVague(phrase, language) ? NOT_A_DATE : found(parts.date())
  return parts.get('weekday') === parts.date().getDay() ? found(parts.date()) : NOT_A_DATE
}
