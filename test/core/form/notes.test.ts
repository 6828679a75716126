import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { expectToBeginWith, isNote } from '../../support/requests.ts'
import { filling } from './support.ts'

const schema = z.object({
  name: z.string(),
  age: z.number().min(0),
  day: z.iso.date(),
  home: z.object({ city: z.string(), street: z.string() }),
  pets: z.array(z.string()).optional(),
})

/** The lines of the notes that the latest request has after its first. */
const laterNotesOf = ({ requests }) =>
  requests
    .at(-1)
    .messages.filter(isNote)
    .slice(1)
    .flatMap(({ text }) => text.split('\n').slice(1, -1))

test('values that were saved as the model sent them are not sent back', async () => {
  const job = filling(schema)
  expect(await job.model({ name: 'Ada', home: { city: 'York', street: null }, pets: ['cat'], day: '' })).toBe('Saved.')
  expect(laterNotesOf(job)).toEqual([])
})

describe('the model is told', () => {
  test('of a value that was normalised', async () => {
    const job = filling(schema)
    await job.model({ name: 'Ada', day: '14 June 2031' })
    expect(laterNotesOf(job)).toEqual(['Form field day: "2031-06-14"'])
  })

  test('of a placeholder that was dropped, and that its field is still needed', async () => {
    const job = filling(schema)
    await job.model({ name: 'unknown', age: 36 })
    expect(laterNotesOf(job)).toEqual(['Still needed: name, day, home.city, home.street', 'Form field name: none'])
  })

  test('which values were kept when another was refused', async () => {
    const job = filling(schema)
    expect(await job.model({ name: 'Ada', age: -1 })).toMatch(/Saved: name.*Refused.*Still needed: age, day/s)
  })

  test.each([
    ['changes', 'Bo', ['Form field name: "Bo" (entered by the person)']],
    ['empties', '', ['Still needed: name, age, day, home.city, home.street', 'Form field name: none']],
  ])('when the person %s its value', async (_, typed, lines) => {
    const job = filling(schema)
    await job.model({ name: 'Ada' })
    job.type('name', typed)
    await job.bot.sendMessage('There')
    expect(laterNotesOf(job)).toEqual(lines)
  })

  test('of its own value, where that replaces one in a note', async () => {
    const job = filling(schema)
    job.type('name', 'Bo')
    await job.model({ name: 'Ada' })
    expect(laterNotesOf(job)).toEqual(['Form field name: "Ada"'])
  })

  test('of all its values once their calls are trimmed away', async () => {
    const job = filling(schema, { contextWindow: 6 })
    await job.model({ name: 'Ada' })
    for (const text of ['One', 'Two', 'Three']) await job.bot.sendMessage(text)
    const { messages } = job.requests.at(-1)
    expect(messages.filter(({ toolCalls }) => toolCalls)).toEqual([])
    expect(messages.map(({ text }) => text).join()).toContain('Form field name: "Ada"')
  })
})

test('what is still needed is listed again each time that it has halved, in requests that only grow', async () => {
  const keys = [...'abcdefgh']
  const job = filling(z.object(Object.fromEntries(keys.map((key) => [key, z.number()]))))
  for (const key of keys) await job.model({ [key]: 1 })
  expect(laterNotesOf(job)).toEqual(['e, f, g, h', 'g, h', 'h', 'nothing'].map((list) => `Still needed: ${list}`))
  for (const [index, request] of job.requests.slice(1).entries()) expectToBeginWith(request, job.requests[index])
})

test('a restored bot sends the same request', async () => {
  const [first, second] = [filling(schema), filling(schema)]
  await first.model({ name: 'Ada', day: '14 June 2031' })
  await second.bot.unserialize(JSON.parse(JSON.stringify(first.bot.serialize())))
  for (const { bot } of [first, second]) await bot.sendMessage('More')
  expect(second.requests.at(-1).messages).toEqual(first.requests.at(-1).messages)
})
