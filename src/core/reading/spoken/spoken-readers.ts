import { boundedCache } from '../per-locale.ts'
import { type DateTime, isRecognised, type Readers, type Reading } from '../reading.ts'
import { readSpokenDate } from './date.ts'
import { type Language, loadLanguages, toPhrase } from './languages.ts'
import { readSpokenNumber } from './number.ts'
import { readSpokenTime } from './time.ts'

/** Enough for the phrases that a few dozen neighbouring words make. */
const MAX_TIMES_KEPT = 500

/** Tries each place where a date could end and a time begin, and the other way round. */
function readDateAndTime(
  text: string,
  readers: Readers,
  isTime: (text: string) => boolean,
): Reading<DateTime> | undefined {
  const words = toPhrase(text).split(/,? /)
  for (let at = 1; at < words.length; at++) {
    const head = words.slice(0, at).join(' ')
    const tail = words.slice(at).join(' ')
    for (const isDateFirst of [true, false]) {
      if (!isTime(isDateFirst ? tail : head)) continue
      const date = readers.date(isDateFirst ? head : tail)
      if (!isRecognised(date)) continue
      if ('problem' in date) return date
      const time = readers.time(isDateFirst ? tail : head)
      return 'problem' in time ? time : { value: { date: date.value, time: time.value } }
    }
  }
  if (isRecognised(readers.date(text))) return { problem: 'not-a-time' }
}

/** Words are tried only where the `written` readers see no value, so figures mean the same with or without them. */
export async function createSpokenReaders(written: Readers, locale: string | undefined): Promise<Readers> {
  const languages = await loadLanguages(locale)
  const orSpoken = <T>(first: Reading<T>, read: (language: Language) => Reading<T>): Reading<T> =>
    isRecognised(first) ? first : (languages.map(read).find(isRecognised) ?? first)
  // A guided turn tries every run of words as a date and time, and runs that overlap have the same parts.
  const knownTimes = boundedCache<boolean>(MAX_TIMES_KEPT)
  const isTime = (text: string): boolean => knownTimes(text, () => isRecognised(readers.time(text)))

  const readers: Readers = {
    number: (text, fieldWords) => readSpokenNumber(text, written, languages, fieldWords),
    date: (text, options) => orSpoken(written.date(text), (language) => readSpokenDate(text, language, options)),
    time: (text) =>
      orSpoken(written.time(text.replace(/^\s*(at|around|about) /i, '')), (language) =>
        readSpokenTime(text, language, new Date()),
      ),
    dateTime(text) {
      const first = written.dateTime(text)
      return isRecognised(first) ? first : (readDateAndTime(text, readers, isTime) ?? first)
    },
  }
  return readers
}
