import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { guidedForm, onAFriday } from './support.ts'

onAFriday()

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index))

const letters = (index) => [...`${index}`].map((digit) => 'bcdfghjklm'[digit]).join('')

const many = (count, make) => Object.fromEntries(range(count, (index) => [`field${letters(index)}`, make()]))

const STORY = range(15, (index) => `We did not meet Ada Lo${letters(index)} at the old mill last spring.`).join(' ')

/** Reading words is nearly all pattern matching, so the matches that a turn tries measure its work. */
async function matchesIn(shape, message, options) {
  const form = guidedForm(z.object(shape), options)
  await form.say('Hello, tomorrow')
  const { exec } = RegExp.prototype
  let count = 0
  RegExp.prototype.exec = function (text) {
    count++
    return exec.call(this, text)
  }
  try {
    await form.say(message)
  } finally {
    RegExp.prototype.exec = exec
  }
  return count
}

const toolsOf = (count) => many(count, () => ({ description: 'Prints a label', run() {} }))

test('a date and time is not read again for each run of words around it', async () => {
  const plain = await matchesIn({ day: z.iso.date() }, STORY)
  expect((await matchesIn({ start: z.iso.datetime() }, STORY)) / plain).toBeLessThan(4)
})

test.each([
  ['text', () => z.string()],
  ['choice', () => z.enum(['red', 'green'])],
])('%s fields share what is worked out about a message', async (_, make) => {
  const one = await matchesIn(many(1, make), STORY)
  expect((await matchesIn(many(16, make), STORY)) / one).toBeLessThan(1.6)
})

test('tools share what is worked out about a message', async () => {
  const shape = { day: z.iso.date() }
  const one = await matchesIn(shape, STORY, { tools: toolsOf(1) })
  expect((await matchesIn(shape, STORY, { tools: toolsOf(40) })) / one).toBeLessThan(1.3)
})

test('a document is searched for no more fields than the model is asked about', async () => {
  const costOf = async (count, text) =>
    matchesIn(
      many(count, () => z.string().meta({ title: 'Name' })),
      { text: 'Here', files: [new File([text], 'story.txt')] },
    )
  const ofStory = async (count) => (await costOf(count, STORY)) - (await costOf(count, 'Ada Lo'))
  expect((await ofStory(400)) / (await ofStory(10))).toBeLessThan(1.1)
})

test('a reply puts only the start of a long list in words', async () => {
  const form = guidedForm(z.object({ items: z.array(z.object({ price: z.number().meta({ currency: 'GBP' }) })) }))
  await form.bot.skill().updateState({ items: range(2000, (price) => ({ price })) })
  const format = vi.spyOn(Number.prototype, 'toLocaleString')
  expect(await form.say('Hello')).toMatch(/£0.00 \/ £1.00 \/ .*£11.00 \/ £1…/)
  expect(format.mock.calls.length).toBeLessThan(500)
  format.mockRestore()
})
