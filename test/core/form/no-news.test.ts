import { expect, test } from 'vitest'
import * as z from 'zod'
import { filling } from './support.ts'

const schema = z.object({
  name: z.string().describe('As on the passport'),
  day: z.iso.date().optional(),
  town: z.string().optional(),
  email: z.email().optional(),
  guests: z.int().min(1).max(8).optional(),
  diet: z.enum(['none', 'vegan']).optional(),
  contact: z.object({ phone: z.string(), pin: z.string().optional().meta({ private: true }) }).optional(),
  talks: z.array(z.object({ title: z.string(), room: z.string().optional() })),
})
const state = { name: 'Ada', contact: { phone: '0155', pin: '7' }, talks: [{ title: 'Engines' }] }

const send = (job, input) => job.respond({ calls: [{ name: 'update_state', input: { say: 'Noted.', ...input } }] })

test('a null beside a value leaves what the person typed', async () => {
  const job = filling(schema)
  job.type('name', 'Ada')
  await send(job, { values: { name: null, day: '2027-03-04' } })
  expect(job.state()).toEqual({ name: 'Ada', day: '2027-03-04' })
})

test.each([
  [{ contact: '', talks: [] }],
  [{ contact: null, talks: null }],
  [{ contact: { phone: null }, talks: '[]' }],
  [{ 'contact.phone': 'N/A', talks: [{ title: null, room: '' }] }],
  [{ name: 'unknown', town: 'N/A', email: '<email>', day: 'YYYY-MM-DD', guests: 'not provided' }],
  [{ name: 'As on the passport', town: 'null', diet: 'unspecified' }],
  [{ name: '[your name]', town: 'Town', made_up: null }],
  [''],
  [null],
  [[]],
])('values of %j change nothing', async (values) => {
  const job = filling(schema, { state })
  expect(await send(job, { values })).toBe('Nothing changed.')
  expect(job.state()).toEqual(state)
})

test('a placeholder in a row is no cell', async () => {
  const job = filling(schema)
  await send(job, { values: { talks: [{ title: 'Looms', room: 'TBD' }] } })
  expect(job.state()).toEqual({ talks: [{ title: 'Looms' }] })
})

test('a person whose name is Null gets it, and a choice called none is a choice', async () => {
  const job = filling(schema)
  job.adapter.add({ state: { name: 'Null', diet: 'none', town: 'Unknown' }, say: 'Noted.' })
  await job.bot.sendMessage('My name is Null.')
  expect(job.state()).toEqual({ name: 'Null', diet: 'none' })
})

test('`clear` empties fields, lists and groups, but nothing private, and a value wins over it', async () => {
  const job = filling(schema, { state })
  await send(job, { values: { name: 'Bo' }, clear: ['name', 'talks', 'contact'] })
  expect(job.state()).toEqual({ name: 'Bo', contact: { pin: '7' } })
  expect(await send(job, { values: {}, clear: 'nickname' })).toContain('nickname: There is no such field')
})

test('a script’s null still clears', async () => {
  const job = filling(schema, { state })
  await job.model({ name: null, contact: { phone: null } })
  expect(job.state()).toEqual({ contact: { pin: '7' }, talks: state.talks })
})

test('dotted names may choose a variant and fill it, in any order', async () => {
  const by = z.discriminatedUnion('by', [
    z.object({ by: z.literal('post') }),
    z.object({ by: z.literal('mail'), to: z.email() }),
  ])
  const job = filling(z.object({ contact: by }))
  await job.model({ 'contact.to': 'ada@example.com', 'contact.by': 'mail' })
  expect(job.state()).toEqual({ contact: { by: 'mail', to: 'ada@example.com' } })
})

test('every field may be null, and limits are told in words and checked by the form', async () => {
  const job = filling(schema)
  expect(await job.model({ guests: 12 })).toContain('guests: Enter at most 8.')
  const { properties } = job.requests[0].tools[0].parameters.properties.values
  for (const { type } of Object.values(properties)) expect(type).toContain('null')
  expect(properties.diet.enum).toEqual(['none', 'vegan', null])
  expect(properties.guests).toEqual({ type: ['integer', 'null'], description: 'At least 1. At most 8' })
})

test('"none" is a value when the person has just said no', async () => {
  const job = filling(z.object({ allergies: z.string() }), { state: { allergies: 'nuts' } })
  job.adapter.add({ state: { allergies: 'None' }, say: 'Noted.' })
  await job.bot.sendMessage('Sorry, no allergies')
  expect(job.state()).toEqual({ allergies: 'None' })
})
