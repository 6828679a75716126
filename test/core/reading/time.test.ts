import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readTime } from '../../../src/core/reading/time.ts'

test.each([
  ['9am', '09:00'],
  ['9:30\u202fPM', '21:30'],
  ['12 a.m.', '00:00'],
  ['12:15pm', '12:15'],
  ['14:00 pm', '14:00'],
  ['14.30', '14:30'],
  ['9h30', '09:30'],
  ['9 h', '09:00'],
  ['14 Uhr', '14:00'],
  ['１４時３０分', '14:30'],
  ['0930', '09:30'],
  ['930', '09:30'],
  ['130', '01:30'],
  ['130pm', '13:30'],
  ['17', '17:00'],
  ['Noon', '12:00'],
  ['12 midnight', '00:00'],
  ['9:30:00', '09:30:00'],
  ['23:59:59.250', '23:59:59.250'],
])('%j is %s', (text, value) => {
  expect(readTime(text, 'en-US')).toEqual({ value })
})

test.each(['9', '09', '12'])('a bare %j could be morning or evening', (text) => {
  expect(readTime(text, 'en-US')).toEqual({ problem: 'ambiguous-time' })
})

test.each(['', '24:00', '9:60', '9:5', '9.5', '13am', '0pm', '9-10', 'afternoon', '9:30 EST', '-9:30'])(
  '%j is not a time',
  (text) => {
    expect(readTime(text, 'en-US')).toEqual({ problem: 'not-a-time' })
  },
)

test('a time reads back as its locale writes it', () => {
  const locales = fc.constantFrom('en-US', 'en-CA', 'en-GB', 'de', 'fi', 'fr-CA', 'ja')
  fc.assert(
    fc.property(fc.nat(24 * 60 - 1), locales, (minutes, locale) => {
      const date = new Date(minutes * 60_000)
      const text = date.toLocaleTimeString(locale, { timeStyle: 'short', timeZone: 'UTC' })
      expect(readTime(text, locale)).toEqual({ value: date.toJSON().slice(11, 16) })
    }),
    { seed: 1, numRuns: 300 },
  )
})
