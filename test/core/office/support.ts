import { createOffice } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { onTestFinished } from 'vitest'
import { gate } from '../../support/bots.ts'
import { expectAcceptable } from '../../support/requests.ts'

export const TASK = { title: 'Report', description: 'Write the report' }

/** An agent on a script of its own. When the test ends, every request that it made must have been acceptable. */
export function agent(name, script = [], options = {}) {
  const adapter = scriptedAdapter(script)
  onTestFinished(() => adapter.requests.forEach(expectAcceptable))
  return { name, description: `Does ${name}'s job`, systemPrompt: `You are ${name}.`, adapter, ...options }
}

export function officeOf(manager, workers = [], options = {}) {
  const office = createOffice({ manager, workers, ...options })
  onTestFinished(() => office.close())
  return office
}

/** A response that delegates to each of these: a slug, or a slug with its task. */
export const delegating = (...targets) => ({
  calls: targets.map((target) => {
    const [name, task = `Work for ${name}`] = [target].flat()
    return { name, input: { task } }
  }),
})

const NOTE = /\n\n<context>.*/s

export const resultsIn = ({ messages }) =>
  messages.filter(({ role }) => role === 'tool').map(({ text }) => text.replace(NOTE, ''))

export const assignmentIn = ({ messages }) =>
  messages.find(({ role, text }) => role === 'user' && !text.startsWith('<context>')).text

/** A script that responds with `first`, and once it has results, answers with them. */
export const thenAnswer = (first) => (request) => resultsIn(request).join(' + ') || first

export const requestsOf = ({ adapter }) => adapter.requests

export const taskOf = (office) => office.store.getState().tasks.at(-1)

export const statusesOf = (office) => taskOf(office)?.delegations.map(({ status }) => status)

/** One page's way to a shared memory. After `crash`, nothing that the page does arrives, and others see that it is gone. */
export function pagesOn(memory) {
  const held = new Map()
  return function openPage() {
    const mine = new Set()
    let isGone = false
    const alive =
      (method) =>
      (...args) =>
        isGone ? new Promise(() => {}) : memory[method](...args)
    const methods = ['load', 'loadImages', 'append', 'delete', 'purge', 'queryConversations', 'getStats']
    return {
      ...Object.fromEntries(methods.map((method) => [method, alive(method)])),
      subscribe: (scope, listener) => memory.subscribe(scope, (notice) => isGone || listener(notice)),
      presence: {
        async hold(name) {
          const { promise, open } = gate()
          if (!isGone) held.set(name, promise)
          mine.add(open)
          return open
        },
        released: async (name) => held.get(name),
      },
      async close() {},
      isGone: () => isGone,
      crash() {
        isGone = true
        for (const release of mine) release()
      },
    }
  }
}
