import { splitAmount } from '../currency.ts'
import { plain } from '../plain.ts'
import type { Readers, Reading } from '../reading.ts'
import { isCommonCurrency, isInOtherCurrency } from './common-currencies.ts'
import { type Language, numberName } from './languages.ts'

const SCALES: Record<string, number> = { K: 1e3, GRAND: 1e3, THOUSAND: 1e3, MILLION: 1e6, BILLION: 1e9 }

/** "A hundred and ten" or "twelve hundred": what can stand before "thousand". */
function readHundreds(words: string, { numbers }: Language): number | undefined {
  const [, count = '', rest] = /^(.+) HUNDRED(?: (?:AND )?(.+))?$/.exec(words) ?? []
  if (!count) return numbers.get(words)
  const [hundreds = 100, units = 100] = [numbers.get(count), rest ? numbers.get(rest) : 0]
  return hundreds < 100 && units < 100 ? hundreds * 100 + units : undefined
}

function readEnglishWords(words: string, english: Language): number | undefined {
  for (const name of ['BILLION', 'MILLION', 'THOUSAND'].filter((scale) => words.includes(scale))) {
    const [, count, rest] = RegExp(`^(.+?) ${name}(?:,? (?:AND )?(.+))?$`).exec(words) ?? []
    if (!count) continue
    const scale = SCALES[name] as number
    const [high, low] = [readHundreds(count, english), rest ? readEnglishWords(rest, english) : 0]
    return high && low !== undefined && low < scale ? high * scale + low : undefined
  }
  return readHundreds(words, english)
}

function readWords(text: string, language: Language): number | undefined {
  const words = numberName(text)
  if (language.tag !== 'en') return language.numbers.get(words)
  const [, whole, unit] = /^(?:(.+) AND A HALF|HALF A)(?: (DOZEN|THOUSAND|[MB]ILLION))?$/.exec(words) ?? []
  if (whole || unit) {
    const count = whole ? (language.numbers.get(whole) ?? (/^\d+$/.test(whole) ? +whole : undefined)) : 0
    return count === undefined ? undefined : (count + 0.5) * (unit === 'DOZEN' ? 12 : (SCALES[unit ?? ''] ?? 1))
  }
  if (/^(A|ONE) DOZEN$/.test(words)) return 12
  const spelledOut = words.replace(/GRAND$/, 'THOUSAND').replace(/^A (?=HUNDRED|THOUSAND|[MB]ILLION)/, 'ONE ')
  return readEnglishWords(spelledOut, language)
}

/** Reads "three", "a hundred and ten", "$110", "40 euros" and "1.5k". The currency is not kept. */
export function readSpokenNumber(
  text: string,
  written: Readers,
  languages: Language[],
  fieldWords = '',
): Reading<number> {
  const { amount, names } = splitAmount(plain(text), isCommonCurrency)
  if (isInOtherCurrency(names, fieldWords)) return { problem: 'other-currency' }
  const [, figures = amount, scale = ''] = /^(.*\d) ?(K|GRAND|THOUSAND|[MB]ILLION)$/.exec(amount) ?? []
  const reading = written.number(figures)
  // Rounding removes the float error of 1.1 × 1,000.
  if ('value' in reading)
    return scale ? { value: +(reading.value * (SCALES[scale] as number)).toPrecision(15) } : reading
  const value = languages.map((language) => readWords(amount, language)).find((found) => found !== undefined)
  return value === undefined || amount.startsWith('-') ? reading : { value }
}

/** Writes the names of numbers below 100 as figures, which the patterns of dates and times expect. */
export function withFigures(text: string, { numbers }: Language): string {
  const words = text.split(/ |(?<=\p{L})-(?=\p{L})/u)
  const written: string[] = []
  for (let at = 0; at < words.length; at++) {
    const pair = at + 1 < words.length ? numbers.get(numberName(`${words[at]} ${words[at + 1]}`)) : undefined
    written.push(`${pair ?? numbers.get(numberName(words[at] as string)) ?? words[at]}`)
    if (pair !== undefined) at++
  }
  return written.join(' ')
}
