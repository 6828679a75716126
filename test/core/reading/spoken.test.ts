import fc from 'fast-check'
import { toCardinal } from 'n2words/en-GB'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { loadSpokenReaders } from '../../../src/core/reading/readers.ts'
import { eventually } from '../../support/bots.ts'
import { filling } from '../form/support.ts'

// A Monday.
beforeEach(() => vi.useFakeTimers({ now: new Date(2027, 2, 1, 23, 30), toFake: ['Date'] }))
afterEach(() => vi.useRealTimers())

const KINDS = {
  date: z.iso.date(),
  birthday: z.iso.date().meta({ title: 'Date of birth' }),
  past: z.iso.date().describe('When the accident happened'),
  time: z.iso.time(),
  number: z.number(),
  moment: z.iso.datetime({ local: true, precision: -1 }),
}

test.each([
  ['date', 'tomorrow', '2027-03-02'],
  ['date', ' The Day After Tomorrow. ', '2027-03-03'],
  ['date', 'Friday', '2027-03-05'],
  ['date', 'this coming Friday', '2027-03-05'],
  ['date', 'next Tuesday', '2027-03-09'],
  ['date', 'Thursday next week', '2027-03-11'],
  ['date', 'last Friday', '2027-02-26'],
  ['date', 'the 9th', '2027-03-09'],
  ['date', 'the twenty-first', '2027-03-21'],
  ['date', 'Tuesday the 9th', '2027-03-09'],
  ['date', '3rd of next month', '2027-04-03'],
  ['date', 'March the 4th', '2027-03-04'],
  ['date', 'September 1', '2027-09-01'],
  ['date', 'in two weeks', '2027-03-15'],
  ['date', 'übermorgen', '2027-03-03', 'de-AT'],
  ['date', 'tomorrow', '2027-03-02', 'de-AT'],
  ['date', 'le 4 mars', '2027-03-04', 'fr'],
  ['date', 'mañana', '2027-03-02', 'es'],
  ['birthday', 'the ninth of March 1980', '1980-03-09'],
  ['time', 'half past six in the evening', '18:30'],
  ['time', 'quarter to 12 in the morning', '11:45'],
  ['time', 'quarter to 1 in the afternoon', '12:45'],
  ['time', 'ten to midnight', '23:50'],
  ['time', 'two at night', '02:00'],
  ['time', 'evening 4:45', '16:45'],
  ['time', 'six thirty pm', '18:30'],
  ['time', '3 o’clock in the afternoon', '15:00'],
  ['time', 'around 10:30', '10:30'],
  ['time', '2:30', '02:30', 'de'],
  ['time', 'quarter to 12 pm', '11:45'],
  ['date', 'a week on Tuesday', '2027-03-09'],
  ['date', 'two weeks from tomorrow', '2027-03-16'],
  ['past', 'Friday', '2027-02-26'],
  ['past', 'the 2nd', '2027-02-02'],
  ['past', '12 October', '2026-10-12'],
  ['number', 'half a million', 500_000],
  ['number', 'two and a half thousand', 2500],
  ['number', '£2 grand', 2000],
  ['time', 'acht Uhr abends', '20:00', 'de'],
  ['number', 'three', 3],
  ['number', 'a hundred and ten', 110],
  ['number', '$110', 110],
  ['number', '-$1,200.50', -1200.5],
  ['number', 'forty bucks', 40],
  ['number', '1.1k', 1100],
  ['number', '110 €', 110, 'de'],
  ['number', 'einundzwanzig', 21, 'de'],
  ['moment', 'tomorrow at half past six in the evening', '2027-03-02T18:30'],
  ['moment', '3pm on the 9th', '2027-03-09T15:00'],
])('a %s of %j is %j, typed, from the model or from the app', async (kind, words, value, locale = 'en-US') => {
  const [typed, written, given] = [1, 2, 3].map(() => filling(z.object({ it: KINDS[kind] }), { locale }))
  typed.type('it', words)
  await written.model({ it: words })
  await given.bot.skill().updateState({ it: words })
  await eventually(() => expect([typed, written, given].map((job) => job.state().it)).toEqual([value, value, value]))
})

test.each([
  ['date', 'Monday', 'ambiguous-weekday'],
  ['date', 'next Friday', 'ambiguous-weekday'],
  ['date', 'February 20', 'ambiguous-year'],
  ['date', '4 March 27', 'ambiguous-year'],
  ['date', 'next week', 'not-a-date'],
  ['date', 'nächste Woche', 'not-a-date', 'de'],
  ['date', 'this weekend', 'not-a-date'],
  ['date', 'March', 'not-a-date'],
  ['date', 'Friday the 9th', 'not-a-date'],
  ['date', 'Friday 4 March 2027', 'not-a-date'],
  ['date', 'after tomorrow', 'not-a-date'],
  ['date', 'Tuesday to Friday', 'not-a-date'],
  ['date', '31st of next month', 'not-a-date'],
  ['date', '03/04', 'not-a-date'],
  ['birthday', 'June 4', 'ambiguous-year'],
  ['time', 'half past six', 'ambiguous-time'],
  ['time', '2:30', 'ambiguous-time'],
  ['time', 'the evening', 'not-a-time'],
  ['time', '10 to 11 am', 'not-a-time'],
  ['time', '2:30', 'ambiguous-time', 'en-GB'],
  ['date', 'Monday 9 March', 'not-a-date'],
  ['date', 'in a few days', 'not-a-date'],
  ['time', '9 to 11', 'not-a-time'],
  ['number', 'two three', 'not-a-number'],
  ['number', 'a few', 'not-a-number'],
  ['number', '50 cents', 'not-a-number'],
  ['number', '$1.234', 'ambiguous-number', 'de'],
  ['moment', 'tomorrow at 3', 'ambiguous-time'],
  ['moment', 'tomorrow', 'not-a-time'],
])('a %s of %j is kept as a draft: %s', async (kind, words, code, locale = 'en-US') => {
  const job = filling(z.object({ it: KINDS[kind] }), { locale })
  await expect(job.bot.skill().updateState({ it: words })).rejects.toMatchObject({ code: 'invalid-state' })
  expect(job.field('it')).toMatchObject({ value: words, issues: [{ code }] })
})

test('other fields do not wait for the words to be fetched', () => {
  const job = filling(z.object({ age: z.int(), name: z.string() }))
  job.type('age', 'thirty')
  job.type('name', 'Ada')
  expect(job.state()).toEqual({ name: 'Ada' })
})

test('a number reads back from its name', async () => {
  const readers = await loadSpokenReaders('en')
  fc.assert(
    fc.property(fc.nat(), (value) => void expect(readers.number(toCardinal(value))).toEqual({ value })),
    { seed: 1, numRuns: 300 },
  )
})

test('any mix of words gives a real value or a reason, in any language', async () => {
  const parts =
    'the next last of at past to half quarter 9th 31 0 12 six twenty Friday February month pm night , $ . - constructor'.split(
      ' ',
    )
  const phrases = fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((words) => words.join(' '))
  for (const locale of 'en ar de es fi fr id it ja nl pt ru sv uk vi zh ko'.split(' ')) {
    const readers = await loadSpokenReaders(locale)
    const check = (text) => {
      const [date, time, number] = [readers.date(text), readers.time(text), readers.number(text)]
      if (!date.problem) expect(new Date(date.value).toJSON()).toContain(date.value)
      if (!time.problem) expect(time.value).toMatch(/^([01]\d|2[0-3]):[0-5]\d/)
      if (!number.problem) expect(number.value).toSatisfy(Number.isFinite)
    }
    fc.assert(fc.property(phrases, check), {
      seed: 2,
      numRuns: locale === 'en' ? 1500 : 40,
      examples: [['constructor']],
    })
  }
})
