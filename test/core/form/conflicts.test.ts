import { inMemory } from 'frontoffice/core'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { eventually } from '../../support/bots.ts'
import { filling } from './support.ts'

const person = z.object({ name: z.string(), age: z.int() })
const pet = z.discriminatedUnion('type', [
  z.object({ type: z.literal('cat'), lives: z.int() }),
  z.object({ type: z.literal('dog'), breed: z.string() }),
])

test('values show while the call streams, and are committed once, at its end', async () => {
  const job = filling(z.object({ name: z.string(), pet }))
  await job.during({ state: { name: 'Ada', pet: { type: 'cat', lives: 9 } } }, () => {
    expect(job.field('name')).toMatchObject({ value: 'Ada', isStreaming: true })
    expect(job.field('pet.lives').value).toBe(9)
    expect([job.state(), job.updates]).toEqual([{}, []])
  })
  expect(job.field('name')).toMatchObject({ value: 'Ada', isStreaming: false, setBy: 'model' })
  expect(job.updates).toEqual([['model', 'name', 'pet.type', 'pet.lives']])
})

test('Stop takes half-written values out again', async () => {
  const job = filling(person)
  await job.during({ state: { name: 'Ada' } }, job.bot.stop)
  expect(job.field('name')).toMatchObject({ value: undefined, isStreaming: false })
})

test('keystrokes fire no event, and leaving the field fires one', () => {
  const job = filling(person)
  for (const text of ['A', 'Ad', 'Ada']) job.field('name').onChange(text)
  expect(job.updates).toEqual([])
  job.field('name').onBlur()
  expect(job.updates).toEqual([['person', 'name']])
})

test.each([
  ['is in the field', 'Al', (job) => job.field('name').onFocus()],
  ['is typing', 'B', (job) => job.field('name').onChange('B')],
  ['has changed it', 'Bo', (job) => job.type('name', 'Bo')],
  ['has cleared it', undefined, (job) => job.type('name', '')],
  ['has changed it and back', 'Al', (job) => ['Bo', 'Al'].map((name) => job.type('name', name))],
  ['has gone back to an earlier value of the model’s', 'First', (job) => job.field('name').undo()],
  ['has had the app change it', 'Cy', (job) => job.bot.skill().updateState({ name: 'Cy' })],
])('if the person %s, the model’s value is only a suggestion', async (_, value, act) => {
  const job = filling(person)
  await job.model({ name: 'First' })
  await job.model({ name: 'Al' })
  const result = await job.during({ state: { name: 'Ada', age: 36 } }, async () => {
    await act(job)
    expect(job.field('name').value).toBe(value)
  })
  expect(job.field('name')).toMatchObject({ value, suggestion: 'Ada' })
  expect(result).toMatch(/Saved: age.*suggestions: name/s)
})

test('a suggestion can be accepted, undone or dismissed, and goes when the person types the same', async () => {
  const job = filling(person)
  const suggest = (name, typed) => job.during({ state: { name } }, () => job.type('name', typed))
  await suggest('Ada', 'Bo')
  job.field('name').accept()
  expect(job.field('name')).toMatchObject({ value: 'Ada', setBy: 'model', suggestion: undefined })
  job.field('name').undo()
  expect(job.field('name')).toMatchObject({ value: 'Bo', setBy: 'person', canUndo: false })
  await suggest(null, 'Cy')
  expect(job.field('name').suggestion).toBe(null)
  job.field('name').dismiss()
  expect(job.field('name')).toMatchObject({ value: 'Cy', suggestion: undefined })
  await suggest('Di', 'Ed')
  job.type('name', 'Di')
  expect(job.field('name').suggestion).toBeUndefined()
})

test('repeating the value that the person has replaced is no suggestion', async () => {
  const job = filling(person, { state: { name: 'Al' } })
  await job.during({ state: { name: 'Al' } }, () => job.type('name', 'Bo'))
  expect(job.field('name')).toMatchObject({ value: 'Bo', suggestion: undefined })
})

test('the model may correct what it has seen, a wrong draft included, and undo brings that back', async () => {
  const job = filling(person)
  job.type('name', 'Bo')
  job.type('age', 'thirtyish')
  await job.model({ name: 'Ada', age: 30 })
  expect(job.state()).toEqual({ name: 'Ada', age: 30 })
  job.field('age').undo()
  expect(job.field('age')).toMatchObject({ value: 'thirtyish', issues: [{ code: 'not-a-number' }] })
})

test('the model may correct itself within a response', async () => {
  const job = filling(person)
  await job.respond({ state: { name: 'Al' }, calls: [{ name: 'update_state', input: { values: { name: 'Ada' } } }] })
  expect(job.field('name')).toMatchObject({ value: 'Ada', suggestion: undefined })
})

test('the model cannot replace a list whose rows it has not seen for one wrong cell', async () => {
  const job = filling(z.object({ guests: z.array(person) }))
  const typed = [
    { name: 'Al', age: '3' },
    { name: 'Bo', age: 'x' },
  ]
  job.type('guests', typed)
  await job.model({ guests: [{ name: 'Cy', age: 1 }] })
  expect(job.field('guests')).toMatchObject({ value: typed, issues: [{ path: 'guests.1.age' }] })
})

test('the model cannot switch to another variant while the person is in this one', async () => {
  const job = filling(z.object({ pet }), { state: { pet: { type: 'cat' } } })
  await job.during({ state: { pet: { type: 'dog', breed: 'Pug' } } }, () => job.type('pet.lives', '9'))
  expect(job.state()).toEqual({ pet: { type: 'cat', lives: 9 } })
  job.field('pet.type').accept()
  expect(job.state()).toEqual({ pet: { type: 'dog', breed: 'Pug' } })
})

test('editing a message takes back what the model filled since, but not what the person did', async () => {
  const job = filling(z.object({ name: z.string(), age: z.int(), city: z.string(), pet }))
  await job.model({ name: 'Al' })
  const { length } = job.bot.store.getState().messages
  await job.model({ name: 'Ada', age: 36, pet: { type: 'cat', lives: 9 } })
  await job.during({ state: { name: 'Cy', city: 'Rome' } }, () => job.type('city', 'Oslo'))
  job.type('age', '40')
  await job.bot.editMessage(job.bot.store.getState().messages[length].id, 'Forget that')
  expect(job.state()).toEqual({ name: 'Al', age: 40, city: 'Oslo' })
  expect(job.field('city').suggestion).toBeUndefined()
  expect(JSON.stringify(job.requests.at(-1).messages)).not.toMatch(/Ada|Cy/)
})

test('regenerating takes back the last turn’s values before the model answers afresh', async () => {
  const job = filling(person)
  job.type('name', 'Bo')
  job.adapter.add({ state: { name: 'Ada', age: 1 }, say: 'Hi' }, { state: { age: 2 }, say: 'Hi' })
  await job.bot.sendMessage('Hello')
  await job.bot.regenerate()
  expect([job.state(), job.field('name').setBy]).toEqual([{ name: 'Bo', age: 2 }, 'person'])
})

test('blank text from the model leaves a value alone, and null clears it', async () => {
  const job = filling(person)
  job.type('name', 'Bo')
  await job.model({ name: ' ', age: 40 })
  expect(job.state()).toEqual({ name: 'Bo', age: 40 })
  await job.model({ name: null })
  expect(job.state()).toEqual({ age: 40 })
})

test('text that the app writes over while it is being typed comes back with undo', async () => {
  const job = filling(person)
  job.field('name').onChange('Half a na')
  await job.bot.skill().updateState({ name: 'Ada' })
  expect(job.field('name').value).toBe('Ada')
  job.field('name').undo()
  expect(job.field('name').value).toBe('Half a na')
})

test('a conversation that was deleted fills its form as a fresh one does', async () => {
  const memory = inMemory()
  const job = filling(person, { id: 'chat', memory })
  await job.bot.ready
  await job.model({ name: 'Ada' })
  await memory.delete({ scope: 'default', id: 'chat' })
  await eventually(() => expect(job.state()).toEqual({}))
  await job.model({ name: 'Bo' })
  expect(job.state()).toEqual({ name: 'Bo' })
  await job.bot.close()
})
