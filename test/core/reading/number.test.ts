import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readNumber } from '../../../src/core/reading/number.ts'

test.each([
  [' 42\u00a0', 42],
  ['+7', 7],
  ['−3.5', -3.5],
  ['- 3', -3],
  ['-0', 0],
  ['007', 7],
  ['.5', 0.5],
  ['5.', 5],
  ['1,5', 1.5],
  ['0,125', 0.125],
  ['0.125', 0.125],
  ['1234,567', 1234.567],
  ['1.234,5', 1234.5],
  ['1,234.5', 1234.5],
  ['1.234.567', 1234567],
  ['1\u202f234,5', 1234.5],
  ['1’234.50', 1234.5],
  ['12,34,567.8', 1234567.8],
  ['１，２３４．５', 1234.5],
  ['١٬٢٣٤٫٥', 1234.5],
  ['۱٫۲۳۴', 1.234],
  ['6.02e23', 6.02e23],
  ['1,5E-3', 0.0015],
  ['9007199254740991', 9007199254740991],
])('%j is %d in any locale', (text, value) => {
  for (const locale of ['en', 'de', undefined]) expect(readNumber(text, locale)).toEqual({ value })
})

test('the locale settles one mark before three digits', () => {
  expect(readNumber('1,234', 'en')).toEqual({ value: 1234 })
  expect(readNumber('1,234', 'de')).toEqual({ value: 1.234 })
  expect(readNumber('1.234', 'en')).toEqual({ value: 1.234 })
  expect(readNumber('1.234', 'de')).toEqual({ problem: 'ambiguous-number' })
})

test.each(
  '|-|.|e5|0x10|12abc|1 2|1,2,3|1.2.3|1,234,5|12,34,567,8|1,234 567.8|Infinity|NaN|1e999|1e-999|9007199254740993|10²|1½|1-2|5%|1_000'.split(
    '|',
  ),
)('%j is not a number', (text) => {
  expect(readNumber(text, 'en')).toEqual({ problem: 'not-a-number' })
})

test('a megabyte of digits is refused', () => {
  expect(readNumber(`0.${'1'.repeat(1e6)}`, 'en')).toEqual({ problem: 'not-a-number' })
})

test('an amount reads back as its locale writes it', () => {
  const locales = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN', 'sv', 'ar-EG', 'fa', 'he', 'pt-BR')
  fc.assert(
    fc.property(fc.integer(), locales, (cents, locale) => {
      const text = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 })
      expect(readNumber(text, locale)).toEqual({ value: cents / 100 })
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a number reads back as JavaScript writes it', () => {
  fc.assert(
    fc.property(fc.double({ min: -9e15, max: 9e15, noNaN: true }), (value) => {
      expect(readNumber(String(value), 'en')).toEqual({ value: value + 0 })
    }),
    { seed: 1, numRuns: 500 },
  )
})
