import { once } from 'node:events'
import { createServer } from 'node:http'
import { proxyAdapter, proxyMemory } from 'frontoffice/core'
import { createProxyHandler } from 'frontoffice/server'
import { onTestFinished, vi } from 'vitest'

export const url = 'http://app.test/api/chat'
export const question = { system: 'Be brief.', tools: [], messages: [{ role: 'user', text: 'Hello' }] }
export const text = (text) => ({ type: 'text', text })
export const finish = { type: 'finish', reason: 'stop', usage: { input: 3, output: 2 } }

export const adapterOf = (...events) => ({
  stream: vi.fn(async function* () {
    for (const event of events) {
      if (event instanceof Error) throw event
      yield event
    }
  }),
})

/** Says one word, and then nothing until it is aborted. */
export const hangingAdapter = () => ({
  stream: vi.fn(async function* (_, { signal }) {
    yield text('Hi')
    if (!signal.aborted) await once(signal, 'abort')
    signal.throwIfAborted()
  }),
})

export async function collect(adapter, request = question, signal = new AbortController().signal) {
  const events = []
  for await (const event of adapter.stream(request, { signal })) events.push(event)
  return events
}

export const waitFor = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 })

/** A handler whose user is named by the `user` header, and ways to call it without a socket. */
export function createProxy(options = {}) {
  const settings = {
    adapter: adapterOf(text('Hi'), finish),
    authorize: (request) => request.headers.get('user'),
    onError: vi.fn(),
    onUsage: vi.fn(),
    ...options,
  }
  const handler = createProxyHandler(settings)
  const fetch = (url, init) => handler(new Request(url, init))
  return {
    ...settings,
    handler,
    fetch,
    client: (user = 'ada') => proxyAdapter({ url, fetch, headers: { user } }),
    memoryOf(user = 'ada', options = {}) {
      const memory = proxyMemory({ url, fetch, headers: { user }, ...options })
      onTestFinished(() => memory.close())
      return memory
    },
    post: (body = question, headers = {}) =>
      fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', user: 'ada', ...headers },
        body: body.constructor === Object ? JSON.stringify(body) : body,
        duplex: 'half',
      }),
  }
}

/** Serves a Node request listener on loopback until the test ends. Resolves to its origin. */
export async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}
