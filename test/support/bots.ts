import { createBot, tool } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { onTestFinished, vi } from 'vitest'
import { expectAcceptable } from './requests.ts'

/** A bot on a script. When the test ends, every request that it made must have been acceptable. */
export function scriptedBot(script, options = {}) {
  const adapter = scriptedAdapter(script)
  const bot = createBot({ adapter, youAre: 'a helper', ...options })
  onTestFinished(() => {
    bot.stop()
    adapter.requests.forEach(expectAcceptable)
  })
  return { bot, adapter, requests: adapter.requests, state: bot.store.getState }
}

export const toolThat = (run, options) => tool({ description: 'Does a thing', run, ...options })

export const callsOf = (bot) => bot.store.getState().messages.flatMap((message) => message.toolCalls ?? [])

export const textsOf = (bot) => bot.store.getState().messages.map(({ text }) => text)

export const calling = (...names) => ({ calls: names.map((name) => (typeof name === 'string' ? { name } : name)) })

export const never = new Promise(() => {})

/** A promise that the test settles. */
export function gate() {
  const held = {}
  held.promise = new Promise((open, fail) => Object.assign(held, { open, fail }))
  return held
}

export const eventually = (check) => vi.waitFor(check, { interval: 2, timeout: 10_000 })
