import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, eventually, scriptedBot, toolThat } from '../../support/bots.ts'

async function call(shape, input, options) {
  const run = vi.fn()
  const tools = { find: toolThat(run, { parameters: z.object(shape), ...options }) }
  const { bot, requests } = scriptedBot([calling({ name: 'find', input }), 'Done'], { tools, locale: 'en-US' })
  await bot.sendMessage('Go')
  return { got: run.mock.calls[0]?.[0], call: callsOf(bot)[0], offered: requests[0].tools[0].parameters }
}

const shapes = z.discriminatedUnion('is', [
  z.object({ is: z.literal('dot') }),
  z.object({ is: z.literal('ring'), r: z.number() }),
])

test.each([
  [z.int().optional(), null, undefined],
  [z.int().optional(), '', undefined],
  [z.coerce.number().optional(), null, undefined],
  [z.int().default(10), null, 10],
  [z.int().nullable(), null, null],
  [z.int(), ' 5 ', 5],
  [z.number(), '$1,200.50', 1200.5],
  [z.number(), 'three', 3],
  [z.boolean(), 'False', false],
  [z.enum(['cut', 'shave']), 'Shave', 'shave'],
  [z.literal([1, 2]), '2', 2],
  [z.iso.date(), '4 March 2027', '2027-03-04'],
  [z.iso.time(), '2:30 pm', '14:30'],
  [z.object({ day: z.iso.date(), n: z.int() }), '{"day": "2027-03-04", "n": "2"}', { day: '2027-03-04', n: 2 }],
  [z.array(z.int()), '["1", 2]', [1, 2]],
  [z.tuple([z.string(), z.int()]), ['1', '2'], ['1', 2]],
  [shapes, { is: 'ring', r: '2' }, { is: 'ring', r: 2 }],
  [z.string(), 42, '42'],
  [z.string(), ' 007 ', ' 007 '],
  [z.string(), '{"a": 1}', '{"a": 1}'],
  [z.string().optional(), '', ''],
  [z.string().optional(), 'null', 'null'],
  [z.union([z.number(), z.string()]), '5', '5'],
  [z.unknown(), '[1]', '[1]'],
])('case %#: an argument is read by its schema', async (schema, sent, value) => {
  expect((await call({ it: schema }, { it: sent })).got).toEqual({ it: value })
})

test.each([
  [z.int(), null],
  [z.int(), 'lots'],
  [z.int().max(8), 12],
  [z.iso.date(), '03/04/2027'],
  [z.string(), 2 ** 60],
])('case %#: what cannot be read goes back to the model', async (schema, sent) => {
  expect(await call({ it: schema }, { it: sent })).toMatchObject({
    got: undefined,
    call: { status: 'failed', result: expect.stringMatching(/^it: /) },
  })
})

test('the person approves the arguments that will run', async () => {
  const tools = { pay: toolThat(() => 'Paid', { parameters: z.object({ amount: z.number() }), needsApproval: true }) }
  const { bot } = scriptedBot([calling({ name: 'pay', input: { amount: '$40' } })], { tools })
  void bot.sendMessage('Go')
  await eventually(() => expect(bot.getApprovals()).toMatchObject([{ input: { amount: 40 } }]))
})

test('a model is offered null for what is optional, and limits in words', async () => {
  const { offered } = await call({ guests: z.int().max(8), note: z.string().optional() }, { guests: 1 })
  expect(offered.properties).toEqual({
    guests: { type: 'integer', description: 'At most 8' },
    note: { type: ['string', 'null'] },
  })
})

test('arguments that fit their schema arrive unchanged', async () => {
  const shape = {
    text: z.string(),
    list: z.array(z.union([z.string(), z.number()])),
    any: z.unknown(),
    flag: z.boolean().nullable(),
  }
  const text = fc.oneof(fc.string(), fc.constantFrom('5', 'true', 'null', '[]', '{}', ''))
  const inputs = fc.record({
    text,
    list: fc.array(fc.oneof(text, fc.integer())),
    any: text,
    flag: fc.option(fc.boolean()),
  })
  await fc.assert(
    fc.asyncProperty(inputs, async (input) => void expect((await call(shape, input)).got).toEqual(input)),
    { seed: 3, numRuns: 60 },
  )
})
