import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { eventually, gate } from '../../support/bots.ts'
import { filling } from './support.ts'

const span = (path) =>
  z.object({ from: z.int(), to: z.int() }).refine(({ from, to }) => from < to, { path, message: 'End after the start' })

test('good fields land, and bad ones go back to the model with the reason', async () => {
  const job = filling(z.object({ name: z.string(), age: z.int().min(0, 'Not negative'), city: z.string() }))
  const result = await job.model({ name: 'Ada', age: -1, mood: 'fine' })
  expect(job.state()).toEqual({ name: 'Ada' })
  expect(result).toMatch(/Saved: name.*mood: There is no such field.*age: Not negative/s)
  expect(job.form().errors).toEqual({})
})

test('an empty field is no error until the person tries to submit', async () => {
  const job = filling(z.object({ name: z.string(), city: z.string() }))
  job.type('name', '')
  await job.respond({ finish: true })
  expect(job.form().errors).toEqual({})
  await job.form().submit()
  expect(Object.keys(job.form().errors)).toEqual(['name', 'city'])
})

test('a draft that a refinement refused lands when the other field is put right', () => {
  const job = filling(span(['to']))
  job.type('from', '5')
  job.type('to', '3')
  expect([job.state(), job.field('to').error]).toEqual([{ from: 5 }, 'End after the start'])
  job.type('from', '1')
  expect([job.state(), job.form().errors]).toEqual([{ from: 1, to: 3 }, {}])
})

test('a refinement with no path is shown for the whole form', async () => {
  const job = filling(span([]))
  await job.model({ from: 5, to: 3 })
  expect(job.form().errors).toEqual({ '': 'End after the start' })
  expect(job.sent()).toMatch(/To correct: [^\\]*End after the start/)
  expect(await job.form().submit()).toBe(false)
})

test('a refinement whose path is no field still says why the form is refused', async () => {
  const job = filling(span(['nowhere']), { state: { from: 5, to: 3 } })
  expect([await job.form().submit(), job.form().errors]).toEqual([false, { '': 'End after the start' }])
})

test('a refinement of a group is shown under its path', async () => {
  const job = filling(z.object({ trip: z.object({ days: span([]) }) }))
  await job.model({ trip: { days: { from: 5, to: 3 } } })
  expect(job.form().errors).toEqual({ 'trip.days': 'End after the start' })
})

/** A name whose check ends when the test says so. */
function slowName() {
  const gates = new Map()
  const gateOf = (name) => gates.get(name) ?? gates.set(name, gate()).get(name)
  const check = vi.fn((name) => gateOf(name).promise)
  return { gateOf, check, schema: z.object({ name: z.string().refine(check, 'Taken'), city: z.string().optional() }) }
}

test('a slow verdict on an older value changes nothing', async () => {
  const { gateOf, schema } = slowName()
  const job = filling(schema)
  job.type('name', 'old')
  job.type('name', 'new')
  gateOf('new').open(true)
  await eventually(() => expect(job.state()).toEqual({ name: 'new' }))
  gateOf('old').open(false)
  expect(await job.form().submit()).toBe(true)
  expect([job.form().errors, job.updates]).toEqual([{}, [['person', 'name']]])
})

test('once a schema is known to be async, a check runs once for each change', async () => {
  const { gateOf, check, schema } = slowName()
  const job = filling(schema)
  for (const name of ['a', 'b']) {
    gateOf(name).open(true)
    await job.bot.skill().updateState({ name })
  }
  expect(check.mock.calls.filter(([name]) => name === 'b')).toHaveLength(1)
})

test('the person wins a field that they fill while the model’s value is being checked', async () => {
  const { gateOf, check, schema } = slowName()
  const job = filling(schema)
  const turn = job.model({ name: 'model' })
  await eventually(() => expect(check).toHaveBeenCalled())
  job.type('name', 'person')
  gateOf('person').open(true)
  gateOf('model').open(true)
  await turn
  expect(job.field('name')).toMatchObject({ value: 'person', suggestion: 'model' })
})

test('the person wins a field whose value was still being checked when the request left', async () => {
  const { gateOf, schema } = slowName()
  const job = filling(schema)
  job.type('name', 'person')
  gateOf('model').open(true)
  const turn = job.model({ name: 'model' })
  await eventually(() => expect(job.field('name').suggestion).toBe('model'))
  gateOf('person').open(true)
  await turn
  expect(job.state()).toEqual({ name: 'person' })
})

test('submitting waits for the check of what was just typed', async () => {
  const { gateOf, schema } = slowName()
  const onDone = vi.fn()
  const job = filling(schema, { onDone })
  job.field('name').onChange('ada')
  const submitting = job.form().submit()
  gateOf('ada').open(false)
  expect([await submitting, job.field('name').error, onDone.mock.calls]).toEqual([false, 'Taken', []])
})

test('a check that throws keeps the draft, says why, and is tried again', async () => {
  const check = vi.fn(async () => true)
  const job = filling(z.object({ name: z.string().refine(check) }))
  await job.bot.skill().updateState({ name: 'ada' })
  check.mockRejectedValueOnce(new Error('Offline'))
  job.type('name', 'bo')
  await eventually(() => expect(job.form().errors).toEqual({ '': 'Offline' }))
  expect([await job.form().submit(), job.state()]).toEqual([true, { name: 'bo' }])
})
