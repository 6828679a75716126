import { createBot } from 'frontoffice/core'
import { describe, expect, it, vi } from 'vitest'
import { callsOf, toolThat } from '../../support/bots.ts'
import { expectAcceptable } from '../../support/requests.ts'

const finish = { type: 'finish', reason: 'stop' }
const text = (text) => ({ type: 'text', text })
const call = (id, name, json) => ({ type: 'tool-call', id, name, json })

/** A bot whose hand-written adapter yields these events, and "Bye" to every later request. */
function botHearing(events, tools = {}) {
  const requests = []
  async function* stream(request) {
    expectAcceptable(request)
    yield* requests.push(request) === 1 ? events : [text('Bye'), finish]
  }
  return createBot({ youAre: 'a helper', adapter: { stream }, tools })
}

describe('a hand-written adapter', () => {
  it('may yield deltas that hold nothing, and events of its own', async () => {
    const bot = botHearing([text(null), text('Hi'), { type: 'reasoning' }, { type: 'ping' }, undefined, finish])
    expect(await bot.sendMessage('Go')).toBe('Hi')
  })

  it.each([
    ['only on the first fragment', [call('a', 'look'), call(undefined, undefined, '{"at":'), call(null, null, '1}')]],
    ['that are empty', [call('', 'look', '{"at":'), call('', 'look', '1}')]],
    ['that are numbers', [call(0, 'look', '{"at":'), call(0, 'look', '1}')]],
    ['before the name', [call('a', '', '{"at":'), call('a', 'look', '1}')]],
  ])('may give ids %s', async (_, fragments) => {
    const bot = botHearing([...fragments, finish], { look: toolThat(({ at }) => `Saw ${at}`) })
    await bot.sendMessage('Go')
    expect(callsOf(bot)).toMatchObject([{ id: expect.stringMatching(/./), status: 'done', result: 'Saw 1' }])
  })

  it.each([['same'], ['']])('never has one tool run with the arguments of another, under the id "%s"', async (id) => {
    const echo = toolThat((input) => input)
    const bot = botHearing([call(id, 'one', ''), call(id, 'two', '{"b"'), call(id, 'two', ':2}'), finish], {
      one: echo,
      two: echo,
    })
    await bot.sendMessage('Go')
    expect(callsOf(bot).map(({ name, result }) => `${name} ${result}`)).toEqual(['one {}', 'two {"b":2}'])
  })

  it('leaves a conversation that can go on and be restored after a call with no name', async () => {
    const bot = botHearing([call('a', undefined, '{}'), finish])
    expect(await bot.sendMessage('Go')).toBe('Bye')
    bot.unserialize(bot.serialize())
    expect(callsOf(bot)).toMatchObject([{ status: 'failed' }])
  })

  it.each([
    ['text', text({ value: 'Hi' })],
    ['json', call('a', 'look', { at: 1 })],
  ])('is told when its "%s" is not a string', async (field, event) => {
    const bot = botHearing([event, finish])
    await expect(bot.sendMessage('Go')).rejects.toMatchObject({
      code: 'provider-error',
      message: expect.stringContaining(`"${field}" must be a string`),
    })
    expect(await bot.retry()).toBe('Bye')
  })

  it.each([[null], [{ input: undefined, output: Number.NaN }], [{ input: -1, output: {}, cacheRead: Infinity }]])(
    'cannot spoil the totals with the usage %j',
    async (usage) => {
      const bot = botHearing([text('Hi'), { ...finish, usage }])
      await bot.sendMessage('Go')
      expect(bot.getUsage()).toEqual({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 })
    },
  )

  it('cannot take back with a second finish that a response was cut off, or what it cost', async () => {
    const run = vi.fn()
    const cutOff = { type: 'finish', reason: 'length', usage: { input: 5, output: 7 } }
    const bot = botHearing([call('a', 'pay', ''), cutOff, finish], { pay: toolThat(run) })
    await bot.sendMessage('Go')
    expect(run).not.toHaveBeenCalled()
    expect(bot.getUsage()).toMatchObject({ input: 5, output: 7 })
  })

  it('fails the turn with whatever it throws, even before it streams', async () => {
    const thrown = { status: 500 }
    thrown.self = thrown
    const stream = () => {
      throw thrown
    }
    const bot = createBot({ youAre: 'a helper', adapter: { stream } })
    await expect(bot.sendMessage('Go')).rejects.toMatchObject({ code: 'provider-error', cause: thrown })
  })
})
