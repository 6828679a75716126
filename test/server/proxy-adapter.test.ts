import fc from 'fast-check'
import { AgentError, proxyAdapter } from 'frontoffice/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import { collect, createProxy, finish, question, text, url } from './support.ts'

const bytes = (text) => new TextEncoder().encode(text)
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n:\n\n`).join('')
const streamOf = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } })
const answering = (answer) => proxyAdapter({ url, fetch: async () => answer() })
const never = () => new Promise(() => {})
const silences = {
  'the headers function': { headers: never },
  'the answer': { fetch: never },
  'the body': {
    fetch: async () => streamOf(new ReadableStream({ start: (body) => body.enqueue(bytes(sse(text('Hi')))) })),
  },
}

test('asks for fresh headers at each request', async () => {
  const { fetch, onUsage } = createProxy()
  const users = ['ada', 'bo']
  const adapter = proxyAdapter({ url, fetch, headers: async () => new Headers({ user: users.shift() }) })
  await collect(adapter)
  await collect(adapter)
  expect(onUsage.mock.calls).toMatchObject([[{ user: 'ada' }], [{ user: 'bo' }]])
})

test('reads the same events however the bytes are split', async () => {
  const texts = fc.array(fc.string({ unit: 'binary' }))
  const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 40 }), async (texts, size) => {
    const events = [...texts.map(text), finish]
    const all = bytes(sse(...events))
    const chunks = Array.from({ length: Math.ceil(all.length / size) }, (_, at) =>
      all.slice(at * size, (at + 1) * size),
    )
    expect(await collect(answering(() => streamOf(ReadableStream.from(chunks))))).toEqual(events)
  })
  await fc.assert(property, { seed: 6 })
})

test('a stream cut at any byte before its finish has arrived is incomplete', async () => {
  const whole = bytes(sse(text('é😀')) + sse(finish).split('\n')[0])
  for (let length = 0; length <= whole.length; length++) {
    const adapter = answering(() => streamOf(whole.slice(0, length)))
    await expect(collect(adapter)).rejects.toMatchObject({ code: 'incomplete-stream' })
  }
})

test('any garbage ends in an AgentError', async () => {
  const piece = fc.oneof(fc.constantFrom('data: ', '\n', '{"type":"error"}', 'null'), fc.json(), fc.string())
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    await expect(collect(answering(() => streamOf(pieces.join(''))))).rejects.toBeInstanceOf(AgentError)
  })
  await fc.assert(property, { seed: 6, numRuns: 500 })
})

test.each([
  [200, { code: 'network', message: expect.stringContaining('not as the proxy') }],
  [401, { code: 'unauthorized' }],
  [413, { code: 'too-large' }],
  [429, { code: 'rate-limit', retryAfterMs: 7000 }],
  [502, { code: 'network', message: expect.stringContaining('502') }],
])("a gateway's own %i page is an error that says so", async (status, expected) => {
  const adapter = answering(() => new Response('<html>\n</html>', { status, headers: { 'retry-after': '7' } }))
  await expect(collect(adapter)).rejects.toMatchObject(expected)
})

test('a failed connection is a network error with its cause', async () => {
  const cause = new TypeError('Failed to fetch')
  await expect(collect(answering(() => Promise.reject(cause)))).rejects.toMatchObject({ code: 'network', cause })
})

test.each(Object.entries(silences))('silence from %s is a stall', async (_, options) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const failed = vi.fn()
  collect(proxyAdapter({ url, ...options })).catch(failed)
  await vi.advanceTimersByTimeAsync(44_000)
  expect(failed).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(2000)
  expect(failed.mock.calls).toMatchObject([[{ code: 'stalled' }]])
})

test.each(Object.entries(silences))('an abort while waiting for %s rejects with its reason', async (_, options) => {
  await expect(collect(proxyAdapter({ url, ...options }), question, AbortSignal.timeout(20))).rejects.toMatchObject({
    name: 'TimeoutError',
  })
})
