import { inMemory } from 'frontoffice/core'
import { expect, test, vi } from 'vitest'
import { calling, callsOf, eventually, gate, scriptedBot, toolThat } from '../../support/bots.ts'

const paying = (count) => calling(...Array.from({ length: count }, (_, bill) => ({ name: 'pay', input: { bill } })))
const waitingIn = (bot) => bot.getApprovals().map(({ input }) => input.bill)

async function botThatAsks(count, options) {
  const run = vi.fn()
  const { bot } = scriptedBot([paying(count), 'Paid'], {
    tools: { pay: toolThat(run, { needsApproval: true }) },
    ...options,
  })
  const turn = bot.sendMessage('Pay')
  await eventually(() => expect(bot.getApprovals()).toHaveLength(count))
  return { bot, run, turn, ids: bot.getApprovals().map(({ callId }) => callId) }
}

test('a hundred calls that run side by side change the messages as often as two', async () => {
  async function changesFor(count) {
    const { bot } = scriptedBot([paying(count), 'Paid'], { tools: { pay: toolThat(() => 'Ok') } })
    let changes = 0
    bot.store.subscribe(({ messages }, before) => messages !== before.messages && changes++)
    await bot.sendMessage('Pay')
    expect(callsOf(bot).map(({ status }) => status)).toEqual(Array(count).fill('done'))
    return changes
  }
  expect(await changesFor(100)).toBe(await changesFor(2))
})

test('a decision takes its call off the list at once, and only the first counts', async () => {
  const { bot, run, turn, ids } = await botThatAsks(3)
  const decisions = [bot.approve(ids[1]), bot.deny(ids[1])]
  expect(waitingIn(bot)).toEqual([0, 2])
  decisions.push(bot.deny(ids[0]), bot.approve(ids[0]))
  expect(waitingIn(bot)).toEqual([2])
  expect(await Promise.all(decisions)).toEqual([true, false, true, false])
  await bot.approve(ids[2])
  await turn
  expect(callsOf(bot).map(({ status }) => status)).toEqual(['denied', 'done', 'done'])
  expect(run).toHaveBeenCalledTimes(2)
})

test('a call that is approved as its page closes has not run, and waits again', async () => {
  const { bot, run, ids } = await botThatAsks(2, { memory: inMemory() })
  void bot.approve(ids[0])
  await bot.close()
  expect(run).not.toHaveBeenCalled()
  expect(waitingIn(bot)).toEqual([0, 1])
})

test('Stop from the listener of one call keeps the outcomes of those that ended with it', async () => {
  const held = gate()
  const pay = toolThat(({ bill }) => (bill < 2 ? 'Ok' : held.promise))
  const { bot } = scriptedBot([paying(3)], { tools: { pay } })
  const finished = vi.fn(() => bot.stop())
  bot.on('did-finish-tool', finished)
  await bot.sendMessage('Pay')
  expect(callsOf(bot).map(({ status }) => status)).toEqual(['done', 'done', 'cancelled'])
  expect(finished).toHaveBeenCalledTimes(2)
})
