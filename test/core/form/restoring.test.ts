import { inMemory } from 'frontoffice/core'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { eventually } from '../../support/bots.ts'
import { filling } from './support.ts'

function restored(from, schema) {
  const job = filling(schema)
  job.bot.unserialize(JSON.parse(JSON.stringify(from.bot.serialize())))
  return job
}

test('values, authors, drafts, suggestions and undo come back, and no event fires', async () => {
  const schema = z.object({ name: z.string(), age: z.int(), day: z.date(), city: z.string() })
  const before = filling(schema)
  before.type('age', 'x')
  await before.during({ state: { name: 'Ada', day: '2027-03-04' } }, () => before.type('name', 'Bo'))
  before.field('city').onChange('Os')
  const after = restored(before, schema)
  const shown = (job) => JSON.stringify(job.form().fields)
  await eventually(() => expect(shown(after)).toBe(shown(before)))
  expect([after.state(), after.updates]).toEqual([{ name: 'Bo', day: new Date('2027-03-04') }, []])
})

test('under a changed schema, values that fit are kept and the rest become drafts', async () => {
  const before = filling(
    z.object({ a: z.string(), b: z.string(), c: z.string(), d: z.int(), e: z.string(), f: z.int() }),
  )
  await before.model({ a: 'Ada', b: '42', c: 'green', d: 99, e: 'one', f: 1 })
  const after = restored(
    before,
    z.object({ a: z.string(), b: z.int(), c: z.enum(['red']), d: z.int().max(9), e: z.array(z.string()), g: z.int() }),
  )
  await eventually(() => expect(Object.keys(after.form().errors)).toEqual(['c', 'd']))
  expect(after.state()).toEqual({ a: 'Ada', b: 42, e: ['one'] })
  expect([after.field('c').value, after.field('d').value, after.field('d').setBy]).toEqual(['green', 99, 'model'])
  expect([after.form().progress.remaining, after.updates]).toEqual([['c', 'd', 'g'], []])
})

test('a value whose field has become private is no longer stated to the model', async () => {
  const before = filling(z.object({ pin: z.string() }))
  before.type('pin', 'zq-secret')
  const after = restored(before, z.object({ pin: z.string().meta({ private: true }) }))
  await after.model({})
  expect([after.state().pin, after.sent().includes('zq-secret')]).toEqual(['zq-secret', false])
})

test('what is typed before loading has ended joins what was saved, which the opening state does not replace', async () => {
  const schema = z.object({ name: z.string(), city: z.string(), age: z.int() })
  const options = { id: 'one', memory: inMemory(), state: { name: 'Guest' } }
  const before = filling(schema, options)
  await before.model({ name: 'Ada', age: 36 })
  await before.bot.close()
  const after = filling(schema, options)
  after.type('city', 'Oslo')
  await after.bot.ready
  expect(after.state()).toEqual({ name: 'Ada', city: 'Oslo', age: 36 })
})

test('what is typed before loading a new conversation joins the opening state', async () => {
  const job = filling(z.object({ name: z.string(), city: z.string() }), {
    memory: inMemory(),
    state: { name: 'Guest' },
  })
  job.type('city', 'Oslo')
  await job.bot.ready
  expect(job.state()).toEqual({ name: 'Guest', city: 'Oslo' })
  expect(job.bot.skill().serialize().entries.name.value).toBe('Guest')
})
