import { expect, it } from 'vitest'
import { calling, callsOf, scriptedBot, toolThat } from '../../support/bots.ts'

async function outcomeOf(run) {
  const { bot, requests } = scriptedBot([calling('look'), 'Seen'], { tools: { look: toolThat(run) } })
  expect(await bot.sendMessage('Go')).toBe('Seen')
  return { status: callsOf(bot)[0].status, told: requests[1].messages.at(-1).text }
}

const circular = { code: 7 }
circular.self = circular

it.each([
  ['nothing in words', '', /\w/],
  ['an error without a message', new RangeError(), /RangeError/],
  ['a list of messages', { message: ['too long', { field: 'name' }] }, /too long.*name/],
  ['an object that holds itself', circular, /\w/],
])('a tool that throws %s fails alone, and the model is told', async (_, thrown, told) => {
  expect(await outcomeOf(() => Promise.reject(thrown))).toEqual({ status: 'failed', told: expect.stringMatching(told) })
})

it.each([[undefined], [null], ['']])('a result whose image is %j keeps the rest', async (imageBase64) => {
  expect((await outcomeOf(() => ({ price: 12n, imageBase64 }))).told).toContain('"price":"12"')
})

it('a result whose image cannot be read keeps the rest, and says so', async () => {
  const { status, told } = await outcomeOf(() => ({ order: 'A7', imageBase64: btoa('no image') }))
  expect([status, told]).toEqual(['done', expect.stringMatching(/"order":"A7".*image could not be read/s)])
})

it('half an emoji, which providers refuse as bad JSON, is never sent', async () => {
  const half = 'Nice 😀'.slice(0, -1)
  const { bot, requests } = scriptedBot([calling('look'), 'Seen'], {
    state: { note: half },
    tools: { look: toolThat(() => `😀 ${half}`) },
  })
  await bot.sendMessage(half)
  expect(requests[1].messages.filter(({ text }) => !text.isWellFormed())).toEqual([])
  expect(requests[1].messages.at(-1).text).toBe('😀 Nice \ufffd')
})

it('a blank initial message, which providers refuse, is never sent', async () => {
  const { bot, requests } = scriptedBot(['Hello'], { initialMessages: [{ role: 'user', text: ' ' }] })
  await bot.sendMessage('Hi')
  expect(requests[0].messages.filter(({ text }) => !text.trim())).toEqual([])
})
