import { inMemory } from 'frontoffice/core'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { filling } from './support.ts'

const SECRET = 'zq-secret'
const variant = (type, shape) => z.object({ type: z.literal(type), ...shape })

/** Each is a schema for the field `it`, the path that the person types at, and what they type. */
const hidingPlaces = (marks) => {
  const secret = z.string().meta(marks)
  const row = z.object({ name: z.string().optional(), age: z.int().optional(), pin: secret })
  return [
    ['a field', secret, 'it', SECRET],
    ['a field marked before its checks', secret.min(1).optional(), 'it', SECRET],
    ['a field marked after its wrappers', z.string().nullable().optional().meta(marks), 'it', SECRET],
    ['a transform', z.string().transform(String).meta(marks), 'it', SECRET],
    ['the end of a pipe', z.string().pipe(secret), 'it', SECRET],
    ['a nested field', z.object({ pin: secret }), 'it.pin', SECRET],
    ['a private group', z.object({ pin: z.string() }).meta(marks), 'it.pin', SECRET],
    ['a list', z.array(secret), 'it', [SECRET]],
    ['a row', z.array(row), 'it', [{ name: 'Al', pin: SECRET }]],
    ['a row with a wrong cell', z.array(row), 'it', [{ age: 'x', pin: SECRET }]],
    ['a row given without its list', z.array(row), 'it', { age: 'x', pin: SECRET }],
    ['a list in a list', z.array(z.array(row)), 'it', [[{ pin: SECRET }]]],
    [
      'a key that is private in another variant',
      z
        .discriminatedUnion('type', [variant('a', { pin: z.string() }), variant('b', { pin: secret })])
        .default({ type: 'a', pin: '' }),
      'it.pin',
      SECRET,
    ],
    [
      'a variant in a row',
      z.array(z.discriminatedUnion('type', [variant('a', {}), variant('b', { pin: secret })])),
      'it',
      [
        { type: 'a', pin: SECRET },
        { type: 'b', pin: SECRET },
      ],
    ],
  ]
}

describe.each(hidingPlaces({ private: true }))('a private value in %s', (_, it, path, typed) => {
  test('is never sent', async () => {
    const job = filling(z.object({ it, name: z.string() }))
    job.type(path, typed)
    await job.respond({ state: { name: 'Ada' }, finish: true })
    expect(JSON.stringify(job.bot.serialize())).toContain(SECRET)
    expect(job.sent()).not.toContain(SECRET)
  })
})

describe.each(hidingPlaces({ private: true, persist: false }))(
  'a value with persist: false in %s',
  (_, it, path, typed) => {
    test('is never stored: as a draft, as a value, or for undo', async () => {
      const job = filling(z.object({ it }))
      const stored = () => JSON.stringify([job.bot.serialize(), job.bot.skill().serialize()])
      job.field(path).onChange(typed)
      expect(stored()).not.toContain(SECRET)
      job.field(path).onBlur()
      expect(JSON.stringify(job.field(path).value)).toContain(SECRET)
      expect(stored()).not.toContain(SECRET)
      await job.model({ it: [] })
      job.type(path, null)
      expect(stored()).not.toContain(SECRET)
    })
  },
)

const pin = z.string().meta({ private: true })

test('a value with persist: false outlasts saving in the page, and is gone after a reload', async () => {
  const schema = z.object({ name: z.string(), pin: pin.meta({ persist: false }) })
  const place = { id: 'one', memory: inMemory() }
  const job = filling(schema, place)
  await job.bot.ready
  job.type('pin', SECRET)
  await job.model({ name: 'Ada' })
  expect(job.state()).toEqual({ name: 'Ada', pin: SECRET })
  await job.bot.close()
  const reloaded = filling(schema, place)
  await reloaded.bot.ready
  expect(reloaded.state()).toEqual({ name: 'Ada' })
})

test('the model is not offered a private field, and can neither set nor clear it', async () => {
  const job = filling(z.object({ card: z.object({ pin, holder: z.string() }) }))
  job.type('card.pin', SECRET)
  expect(await job.model({ card: { pin: '1' } })).toContain('card.pin: This is private')
  await job.model({ card: { pin: null } })
  await job.model({ card: null })
  expect(job.state()).toEqual({ card: { pin: SECRET } })
  expect(JSON.stringify(job.requests[0].tools)).not.toContain('pin')
})

test('the app can clear a group with its private fields', async () => {
  const job = filling(z.object({ card: z.object({ pin }) }), { state: { card: { pin: SECRET } } })
  await job.bot.skill().updateState({ card: null })
  expect(job.state()).toEqual({})
})

test('a private default is not sent, and nor is the variant of a private choice', async () => {
  const type = (name) => z.literal(name).meta({ private: true })
  const health = z.discriminatedUnion('type', [
    z.object({ type: type('well') }),
    z.object({ type: type('zq-ill'), ward: z.int() }),
  ])
  const job = filling(
    z.object({ pin: pin.default(SECRET), rows: z.array(z.object({ pin })).default([{ pin: SECRET }]), health }),
  )
  job.type('health.type', 'zq-ill')
  await job.respond({ finish: true })
  expect(job.sent()).not.toMatch(/zq-|ward/)
})

test.each([
  ['its own field', z.object({ pin: pin.refine(() => false, { error: ({ input }) => `Ends in ${input.slice(-6)}` }) })],
  ['the form', z.object({ pin }).refine(() => false, { error: ({ input }) => `No ${input.pin.toUpperCase()}` })],
  ['onDone', z.object({ pin })],
])('an error from %s does not carry a private value to the model', async (_, schema) => {
  const job = filling(schema, { onDone: (output) => Promise.reject(output) })
  job.type('pin', 'z"q (secret')
  expect(await job.respond({ finish: true })).toContain('[private]')
  expect(job.sent()).not.toMatch(/secret/i)
})

test('a short private value is blanked where it stands alone', async () => {
  const job = filling(z.object({ age: z.int().meta({ private: true }) }), {
    state: { age: 17 },
    onDone: ({ age }) => Promise.reject(new Error(`Rule 170 forbids ${age}.`)),
  })
  expect(await job.respond({ finish: true })).toContain('Rule 170 forbids [private].')
})

describe('in a list with private cells', () => {
  const row = z.object({ name: z.string(), age: z.int().optional(), pin })
  const guests = [
    { name: 'Al', pin: '1111' },
    { name: 'Bo', pin: '2222' },
  ]
  const start = () => filling(z.object({ guests: z.array(row) }), { state: { guests } })

  test('they follow their rows when the model adds to the list or reorders it', async () => {
    const job = start()
    await job.model({ guests: [{ name: 'Cy', pin: '9' }, { name: 'Bo', age: 3 }, { name: 'Al' }] })
    expect(job.state().guests).toEqual([{ name: 'Cy' }, { ...guests[1], age: 3 }, guests[0]])
    expect(job.sent()).toContain('guests.0.pin (private')
  })

  test('they do not pass to a namesake', async () => {
    const rows = [{ name: 'Al' }, { name: 'Al', pin: '1111' }]
    const job = filling(z.object({ guests: z.array(row) }), { state: { guests: rows } })
    await job.model({ guests: [{ name: 'Al' }, { name: 'Al' }, { name: 'Bo' }] })
    expect(job.state().guests).toEqual([...rows, { name: 'Bo' }])
  })

  test('they survive in a list of lists', async () => {
    const job = filling(z.object({ rooms: z.array(z.array(row)) }), { state: { rooms: [guests] } })
    await job.model({ rooms: [[{ name: 'Cy' }], [{ name: 'Al' }, { name: 'Bo' }]] })
    expect(job.state().rooms).toEqual([[{ name: 'Cy' }], guests])
  })

  test('only the person can drop one, and accepting keeps what they have typed since', async () => {
    const job = start()
    await job.model({ guests: [{ name: 'Bo' }] })
    expect(job.state().guests).toEqual(guests)
    job.field('guests').onChangeAt('guests.1.pin', '3333')
    job.field('guests').onBlur()
    job.field('guests').accept()
    expect(job.state().guests).toEqual([{ name: 'Bo', pin: '3333' }])
  })
})
