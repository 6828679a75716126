import fc from 'fast-check'
import { AgentError, createBot } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, scriptedBot, toolThat } from '../../support/bots.ts'
import { expectToBeginWith, spokenIn } from '../../support/requests.ts'

const tools = {
  read: toolThat(({ size }) => `START${'x'.repeat(size)}END`, { parameters: z.object({ size: z.int() }) }),
}
const reading = (size) => calling({ name: 'read', input: { size } })
const sizeOf = ({ messages }) => JSON.stringify(messages).length

/** A model that refuses a request over `limit` characters, and calls `read` for a message that is a number. */
const modelWithin = (limit) => (request) => {
  if (sizeOf(request) > limit) return new AgentError('context-too-long', 'Too long')
  const { role, text } = request.messages.at(-1)
  return role === 'user' && /^\d+$/.test(text) ? reading(+text) : 'Fine'
}

test('a result of 1.8 MB is sent as a marked excerpt, and kept whole', async () => {
  const { bot, requests } = scriptedBot([reading(1_800_000), 'Read'], { tools })
  expect(await bot.sendMessage('Go')).toBe('Read')
  expect(requests[1].messages.at(-1).text).toMatch(
    /^STARTx+\n\[… \d+ of 1800008 characters are left out here …\]\nx+END/,
  )
  expect(sizeOf(requests[1])).toBeLessThan(400_000)
  expect(callsOf(bot)[0].result).toHaveLength(1_800_008)
})

test('an old result shrinks before the person’s words go, and requests then grow as before', async () => {
  const { bot, requests } = scriptedBot(['Noted', reading(350_000), 'Read', 'One', 'Two'], { tools })
  for (const text of ['I am allergic to nuts', 'Read the menu', 'And now?', 'And then?']) await bot.sendMessage(text)
  expect(sizeOf(requests[2])).toBeGreaterThan(350_000)
  expect(spokenIn(requests[4])[0]).toBe('I am allergic to nuts')
  expectToBeginWith(requests[4], requests[3])
})

test('a message too long for the model is sent as an excerpt, with the question at its end', async () => {
  const { bot, requests } = scriptedBot(modelWithin(8000))
  expect(await bot.sendMessage(`${'word '.repeat(150_000)}What is this?`)).toBe('Fine')
  expect(requests.at(-1).messages.at(-1).text).toMatch(/left out here.*What is this\?$/s)
})

test('no run of results and messages blocks a conversation, or costs the first words while they fit', async () => {
  const turns = fc.array(fc.oneof(fc.nat(2_000_000), fc.nat(5000)).map(String), { minLength: 1, maxLength: 5 })
  await fc.assert(
    fc.asyncProperty(turns, fc.integer({ min: 16_000, max: 500_000 }), async (sizes, limit) => {
      const adapter = scriptedAdapter(modelWithin(limit), { chunkSize: 100 })
      const bot = createBot({ adapter, youAre: 'a helper', tools })
      for (const text of ['No nuts', ...sizes, 'Well?']) expect(await bot.sendMessage(text)).toBe('Fine')
      expect(spokenIn(adapter.requests.at(-1))[0]).toBe('No nuts')
    }),
    { seed: 4, numRuns: 25 },
  )
})
