import { getEventListeners } from 'node:events'
import { createBot } from 'frontoffice/core'
import { describe, expect, it } from 'vitest'
import { calling, eventually, never, scriptedBot, toolThat } from '../../support/bots.ts'

describe('a tool’s signal', () => {
  it('does not abort when the turn ends well', async () => {
    const signals = []
    const { bot } = scriptedBot([calling('book'), 'Booked'], {
      tools: { book: toolThat((_, { signal }) => signals.push(signal)) },
    })
    await bot.sendMessage('Go')
    expect(signals.map(({ aborted }) => aborted)).toEqual([false])
  })

  it('aborts on Stop only while its call is under way', async () => {
    const signals = {}
    const { bot } = scriptedBot([calling('quick', 'slow')], {
      tools: {
        quick: toolThat((_, { signal }) => Object.assign(signals, { quick: signal }) && 'Done'),
        slow: toolThat((_, { signal }) => Object.assign(signals, { slow: signal }) && never),
      },
    })
    bot.on('did-finish-tool', bot.stop)
    await bot.sendMessage('Go')
    expect([signals.quick.aborted, signals.slow.aborted]).toEqual([false, true])
  })

  it('is its own, so that many calls at once do not look like a leak to Node', async () => {
    const counts = []
    const listen = (_, { signal }) => {
      signal.addEventListener('abort', () => {})
      counts.push(getEventListeners(signal, 'abort').length)
    }
    const { bot } = scriptedBot([calling(...Array(30).fill('listen')), 'Heard'], {
      tools: { listen: toolThat(listen, { needsApproval: true }) },
    })
    const turn = bot.sendMessage('Go')
    await eventually(() => expect(bot.getApprovals()).toHaveLength(30))
    for (const { callId } of bot.getApprovals()) bot.approve(callId)
    await turn
    expect(counts).toEqual(Array(30).fill(1))
  })
})

it('an adapter’s signal aborts when its response is given up, and not when it was read whole', async () => {
  const signals = []
  async function* stream(_, { signal }) {
    yield { type: 'text', text: signals.push(signal) === 1 ? 'Hi' : 'x'.repeat(10_000_001) }
    yield { type: 'finish', reason: 'stop' }
  }
  const bot = createBot({ youAre: 'a helper', adapter: { stream } })
  await bot.sendMessage('One')
  await expect(bot.sendMessage('Two')).rejects.toMatchObject({ code: 'cut-off' })
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true])
})
