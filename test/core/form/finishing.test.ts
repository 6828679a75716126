import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { eventually, gate } from '../../support/bots.ts'
import { filling } from './support.ts'

const schema = z.object({ name: z.string(), age: z.int().optional() })
const state = { name: 'Ada' }

test('finish and submit are refused until the whole schema validates', async () => {
  const onDone = vi.fn()
  const job = filling(schema, { onDone })
  expect(await job.respond({ finish: true })).toMatch(/Not finished.*name: This is still needed/s)
  await expect(job.bot.skill().submit()).rejects.toMatchObject({ code: 'invalid-state' })
  expect(onDone).not.toHaveBeenCalled()
  await job.respond({ state, finish: true })
  expect([job.form().isDone, onDone.mock.calls.length]).toEqual([true, 1])
})

test('the person can finish with no model, and what they are still typing counts', async () => {
  const onDone = vi.fn()
  const job = filling(schema, { onDone })
  job.field('name').onChange('Ada')
  expect(await job.form().submit()).toBe(true)
  expect([onDone.mock.calls[0][0], job.requests]).toEqual([state, []])
})

test('a wrong draft stops the form, though the value before it was good', async () => {
  const job = filling(schema, { state: { name: 'Ada', age: 3 } })
  job.type('age', 'x')
  expect(await job.form().submit()).toBe(false)
})

test('the model cannot finish while the person is typing', async () => {
  const job = filling(schema, { state })
  expect(await job.during({ finish: true }, () => job.field('age').onChange('3'))).toContain('the person is editing')
  expect(job.form().isDone).toBe(false)
})

test('the form is locked while onDone runs, and a success is never repeated', async () => {
  const held = gate()
  const onDone = vi.fn(() => held.promise)
  const job = filling(schema, { state, onDone })
  const submits = [job.form().submit(), job.form().submit()]
  await eventually(() => expect(job.form().isSubmitting).toBe(true))
  job.type('name', 'Bo')
  expect(await job.model({ name: 'Cy' })).toContain('can no longer change')
  held.open()
  expect(await Promise.all(submits)).toEqual([true, true])
  await job.respond({ finish: true })
  expect([job.state(), onDone.mock.calls.length]).toEqual([state, 1])
})

test('a listener that submits on every update does not double a submit', async () => {
  const onDone = vi.fn()
  const job = filling(schema, { onDone })
  job.bot.skill().on('did-update-state', () => job.form().submit())
  job.field('name').onChange('Ada')
  await job.form().submit()
  expect(onDone).toHaveBeenCalledTimes(1)
})

test('a rejection reopens the form, and the key changes only with the values', async () => {
  const onDone = vi.fn(() => Promise.reject(new Error('Fully booked')))
  const job = filling(schema, { state, onDone })
  expect(await job.form().submit()).toBe(false)
  expect(job.form()).toMatchObject({ isDone: false, submitError: { code: 'on-done-failed', message: 'Fully booked' } })
  expect(await job.respond({ finish: true })).toContain('Fully booked')
  for (const name of ['Bo', 'Ada']) {
    job.type('name', name)
    await job.form().submit()
  }
  const keys = onDone.mock.calls.map(([, { key }]) => key)
  expect(keys.map((key) => key === keys[0])).toEqual([true, true, false, true])
})

test('two conversations with the same values have different keys', async () => {
  const onDone = vi.fn()
  for (const _ of 'ab') await filling(schema, { state, onDone }).form().submit()
  expect(onDone.mock.calls[0][1].key).not.toBe(onDone.mock.calls[1][1].key)
})
