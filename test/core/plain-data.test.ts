import fc from 'fast-check'
import { expect, test } from 'vitest'
import { copyJson, isSame, stableJson } from '../../src/core/plain-data.ts'

const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, '', '0', null, false),
    fc.array(fc.option(tie('data'), { nil: undefined }), { maxLength: 1 }),
    fc.dictionary(fc.constantFrom('a', 'b'), fc.option(tie('data'), { nil: undefined })),
  ),
}))

test('two values are the same exactly when their JSON is', () => {
  fc.assert(
    fc.property(data, data, (a, b) => {
      expect(isSame(a, b)).toBe(stableJson(a) === stableJson(b))
      expect(isSame(a, JSON.parse(stableJson(a)))).toBe(true)
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('a copy is what a round trip through JSON gives, and shares no object', () => {
  const anything = fc.anything({
    withDate: true,
    withMap: true,
    withBoxedValues: true,
    withSparseArray: true,
    withNullPrototype: true,
  })
  const odd = [{ toJSON: () => 1 }, JSON.parse('{"__proto__":{"a":1}}'), { constructor: 1, run() {} }]
  fc.assert(
    fc.property(anything, (value) => {
      const given = { list: [value], value }
      const copy = copyJson(given)
      expect(JSON.stringify(copy)).toBe(JSON.stringify(given))
      expect(copy).toEqual(JSON.parse(JSON.stringify(given)))
      expect(copy.list).not.toBe(given.list)
    }),
    { seed: 1, numRuns: 2000, examples: [...odd, -0].map((value) => [value]) },
  )
})

test('dates are compared by their moment', () => {
  expect([isSame([new Date(1)], [new Date(1)]), isSame([new Date(1)], [new Date(2)])]).toEqual([true, false])
})
