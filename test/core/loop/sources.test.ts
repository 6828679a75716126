import { inMemory } from 'frontoffice/core'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, eventually, never, scriptedBot, toolThat } from '../../support/bots.ts'

const RETURNS = { title: 'Returns', url: 'https://shop.test/returns', text: '30 days' }
const HANDBOOK = { title: 'Handbook', text: 'Ask first' }

const sent = (request) => request.messages.map(({ text }) => text).join('\n')
const markersIn = (request) => sent(request).match(/\[\^\w+\]/g) ?? []

/** A bot whose model searches, and then writes `reply(markers)`. */
function citingBot(output, reply, options) {
  const script = (request) =>
    request.messages.some(({ role }) => role === 'tool') ? reply(markersIn(request)) : calling('search')
  return scriptedBot(script, { tools: { search: toolThat(() => output) }, ...options })
}
const lastReply = (bot) => bot.store.getState().messages.at(-1)

test('the model learns how to cite once a tool returns sources, and the reply holds those that it cites', async () => {
  const output = { sources: [RETURNS, HANDBOOK, { url: 'https://shop.test/faq' }], total: 3 }
  const { bot, requests } = citingBot(output, ([a, b]) => `Ask.${b} It is 30 days.${a}${b} [^zzzzzz]`)
  await bot.sendMessage('Can I return it?')
  expect(requests.map((request) => sent(request).includes('"cite" marker'))).toEqual([false, true])
  expect(new Set(markersIn(requests[1])).size).toBe(3)
  expect(callsOf(bot)[0].output).toEqual(output)
  const [returns, handbook] = callsOf(bot)[0].sources
  expect(returns).toEqual({ id: expect.any(String), title: 'Returns', url: RETURNS.url })
  expect(lastReply(bot).sources).toEqual([handbook, returns])
})

test('a later turn can cite an earlier one’s source, also after a reload', async () => {
  const options = { id: 'shop', memory: inMemory() }
  const first = citingBot({ sources: [RETURNS] }, ([marker]) => `30 days${marker}`, options)
  await first.bot.sendMessage('How long?')
  await eventually(() => expect(first.state().isSaved).toBe(true))
  const { bot, state } = citingBot({}, ([marker]) => `As I said${marker}`, options)
  await bot.sendMessage('Sure?')
  expect(state().messages.flatMap(({ sources = [] }) => sources.map(({ title }) => title))).toEqual([
    'Returns',
    'Returns',
  ])
})

test('a reply has its sources while it streams, and keeps them when it is stopped', async () => {
  const { bot, state } = citingBot({ sources: [RETURNS] }, ([marker]) => ({ text: `30 days${marker}`, until: never }))
  void bot.sendMessage('How long?')
  await eventually(() => expect(state().streaming?.sources).toHaveLength(1))
  bot.stop()
  expect(lastReply(bot)).toMatchObject({ ending: 'stopped', sources: [{ title: 'Returns' }] })
})

test.each([
  [{ sources: ['bank', 'card'] }],
  [{ sources: [{ name: 'bank' }, null] }],
  [{ sources: 'none' }],
  ['{"sources":[{"title":"a"}]}'],
])('%j is an ordinary result', async (output) => {
  const { bot, requests } = citingBot(output, () => 'Done')
  await bot.sendMessage('Go')
  expect(sent(requests[1])).not.toMatch(/cite/)
  expect(callsOf(bot)[0].sources).toBeUndefined()
})

test('a private value does not survive in a source', async () => {
  const stateSchema = z.object({ card: z.string().meta({ private: true }) })
  const output = { sources: [{ title: 'Card 4111222233334444' }] }
  const { bot, requests, state } = citingBot(output, ([marker]) => `Found${marker}`, { stateSchema })
  await bot.updateState({ card: '4111222233334444' })
  await bot.sendMessage('Go')
  expect(lastReply(bot).sources).toHaveLength(1)
  expect(JSON.stringify([requests, state().messages])).not.toContain('4111')
})

test('the rule on citing goes once every source has been trimmed away', async () => {
  const { bot, adapter, requests } = scriptedBot(() => 'Done', {
    tools: { search: toolThat(() => ({ sources: [RETURNS] })) },
    contextWindow: 6,
  })
  adapter.add(calling('search'))
  for (let turn = 0; turn < 8; turn++) await bot.sendMessage('Go')
  for (const request of requests.filter((one) => markersIn(one).length)) expect(sent(request)).toContain('Citing: When')
  expect(sent(requests.at(-1))).not.toContain('Citing: When')
})
