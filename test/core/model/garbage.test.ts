import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { createBot } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import { calling, callsOf, toolThat } from '../../support/bots.ts'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

test('a bot with a greeting does not keep a cleared conversation in memory', async () => {
  const adapter = scriptedAdapter([calling({ name: 'pay', input: { bill: 1 } }), 'Paid'])
  const bot = createBot({ adapter, youAre: 'a helper', greeting: 'Hello', tools: { pay: toolThat(() => 'Ok') } })
  await bot.sendMessage('Pay')
  const input = new WeakRef(callsOf(bot)[0].input)
  adapter.requests.length = 0
  bot.clearMessageHistory()
  expect(bot.store.getState().messages).toEqual([])

  // A weak reference holds its target until the task that made it has ended.
  await sleep()
  collectGarbage()
  expect(input.deref()).toBeUndefined()
  expect(bot.store.getState().status).toBe('idle')
})
