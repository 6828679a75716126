import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { textsOf } from '../../support/bots.ts'
import { createBrowser, done, FULL, pass, spyTool, useFakeClock } from './support.ts'

describe('a server that makes a bot for each request', () => {
  useFakeClock()

  function createServer(script, options) {
    const storage = createBrowser({ hasLocks: false })
    return async (handle) => {
      const tab = storage.open(() => script.shift(), options)
      try {
        return await handle(tab.bot, tab)
      } finally {
        await tab.bot.close()
      }
    }
  }

  test('continues the conversation, one request at a time, and leaves no timer running', async () => {
    const request = createServer([{ text: 'One', delayMs: 500 }, 'Two', 'Three'])
    const replies = await done(Promise.all(['A', 'B'].map((text) => request((bot) => bot.sendMessage(text)))))
    expect(replies).toEqual(['One', 'Two'])
    const texts = await done(request((bot) => bot.sendMessage('C').then(() => textsOf(bot))))
    expect(texts).toEqual(['A', 'One', 'B', 'Two', 'C', 'Three'])
    expect(vi.getTimerCount()).toBe(0)
  })

  test('asks for an approval in one request and acts on it in the next, at once', async () => {
    const { run, tools } = spyTool({ needsApproval: true })
    const request = createServer([{ calls: [{ name: 'pay' }] }, 'Paid up'], { tools })
    const start = Date.now()
    const { callId } = await done(
      request((bot) =>
        Promise.race([new Promise((ask) => bot.on('did-request-approval', ask)), bot.sendMessage('Pay')]),
      ),
    )
    expect(run).not.toHaveBeenCalled()
    expect(await done(request(async (bot) => (await bot.approve(callId)) && bot.retry()))).toBe('Paid up')
    expect(await done(request((bot) => bot.approve(callId)))).toBe(false)
    expect(run).toHaveBeenCalledOnce()
    expect(Date.now() - start).toBeLessThan(1000)
  })

  test('gives a slow store that has failed before the time to save on closing', async () => {
    const request = createServer(['One'])
    const bot = await done(
      request(async (bot, tab) => {
        tab.breakWith(FULL, ['append'])
        await bot.sendMessage('A')
        tab.intercept = (_, call) => new Promise((resolve) => setTimeout(resolve, 1000)).then(call)
        return bot
      }),
    )
    expect(bot.store.getState().isSaved).toBe(true)
    await pass()
  })
})

test('a Node process exits by itself, with bots that are open, following, waiting for approval or failing to save', async () => {
  const script = fileURLToPath(new URL('./lingering-bots.ts', import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', script], { timeout: 50_000 })
  expect(stdout.trim()).toBe('idle awaiting-approval awaiting-approval storage-unavailable')
}, 60_000)
