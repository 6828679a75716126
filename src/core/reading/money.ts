import { fullNamesOf, indexCurrencies, namesOf, splitAmount } from './currency.ts'
import { boundedCache } from './per-locale.ts'
import { plain } from './plain.ts'
import { isRecognised, type Readers, type Reading } from './reading.ts'

/** Intl takes a while to name every currency, so each answer is kept. */
const namesByKey = boundedCache<Set<string>>(100)

const cached = (key: string, list: () => Iterable<string>): Set<string> => namesByKey(key, () => new Set(list()))

/** In the locale's language, any word of the name will do: "Franken" for "Schweizer Franken". */
const ownNames = (currency: string, locale: string | undefined): Set<string> =>
  cached(`${locale} ${currency}`, () => [
    ...namesOf(currency, locale),
    ...fullNamesOf(currency, locale).flatMap((name) => name.match(/\p{L}{4,}/gu) ?? []),
  ])

/** Leaves out signs of one letter, since the K of "54K" is also the kyat's. */
const allNames = (locale: string | undefined): Set<string> =>
  cached(`${locale}`, () =>
    [...indexCurrencies(Intl.supportedValuesOf('currency'), locale).keys()].filter((name) => !/^[A-Z]$/.test(name)),
  )

/** "1.234" is thousands or a decimal. Few currencies have three decimals, so it is thousands if the locale agrees. */
function readThreeDigits(amount: string, currency: string, locale: string | undefined): Reading<number> | undefined {
  const [, mark] = /^-?[1-9]\d{0,2}([.,])\d{3}$/.exec(amount) ?? []
  if (!mark) return
  const format = new Intl.NumberFormat(locale, { style: 'currency', currency })
  if (format.resolvedOptions().maximumFractionDigits === 3) return
  const isGroup = format.formatToParts(1e6).some(({ type, value }) => type === 'group' && value === mark)
  return isGroup ? { value: Number(amount.replace(mark, '')) } : { problem: 'ambiguous-number' }
}

/** Reads an amount of one currency, such as "€1.234,50", "1,234.50 EUR" or "(40)". An amount of another is refused. */
export function readMoney(
  text: string,
  currency: string,
  locale: string | undefined,
  readers: Readers,
): Reading<number> {
  // Accountants put a negative amount in brackets, and ",-" stands for no cents.
  const typed = plain(text)
    .replace(/^\((.+)\)$/, '-$1')
    .replace(/(?<=\d)[.,]-+(?= |$)/, '')
  const own = ownNames(currency, locale)
  const { amount } = splitAmount(typed, (name) => own.has(name))
  if (/[\p{L}\p{Sc}]/u.test(amount)) {
    const other = splitAmount(typed, (name) => own.has(name) || allNames(locale).has(name))
    if (other.names.some((name) => !own.has(name)))
      return { problem: isRecognised(readers.number(other.amount)) ? 'other-currency' : 'not-a-number' }
  }
  const reading = readThreeDigits(amount, currency, locale) ?? readers.number(amount)
  // The reader of numbers drops any sign that is left over, such as that of a currency which Intl lacks.
  return 'value' in reading && /\p{Sc}/u.test(amount) ? { problem: 'other-currency' } : reading
}
