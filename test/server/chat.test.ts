import { AgentError } from 'frontoffice/core'
import { expect, onTestFinished, test, vi } from 'vitest'
import { adapterOf, collect, createProxy, finish, hangingAdapter, question, text, url, waitFor } from './support.ts'

const fakeTimers = () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setTimeout', 'clearTimeout', 'Date'] })
  onTestFinished(() => vi.useRealTimers())
}

test('carries every kind of message up and every kind of event down, unchanged', async () => {
  const images = [{ mediaType: 'image/png', base64: 'AQID' }]
  const replay = { source: 'provider', data: [{ signature: 'abc' }] }
  const request = {
    system: 'Be brief.',
    tools: [{ name: 'look', description: 'Looks', parameters: { type: 'object', properties: {} } }],
    messages: [
      { role: 'user', text: 'é😀\n\ndata: {}', images },
      { role: 'assistant', text: '', toolCalls: [{ id: '1', name: 'look', input: { at: [null] } }], replay },
      { role: 'tool', callId: '1', name: 'look', text: 'no', images, isError: true },
    ],
  }
  const events = [
    { type: 'reasoning', text: 'Hm' },
    text('\r\n\ndata: {"type":"finish"}\n\n\ud83d'),
    { type: 'tool-call', id: '2', name: 'look', json: '{"a' },
    { ...finish, replay },
  ]
  const proxy = createProxy({ adapter: adapterOf(...events) })
  expect(await collect(proxy.client(), request)).toEqual(events)
  expect(proxy.adapter.stream.mock.calls[0][0]).toEqual(request)
})

test('a request picks among the listed models, and never names one to the provider', async () => {
  const quick = adapterOf(finish)
  const proxy = createProxy({ models: { quick } })
  await collect(proxy.client(), { ...question, model: 'quick', maxTokens: 1e9, baseUrl: 'http://app.test' })
  expect(quick.stream.mock.calls[0][0]).toStrictEqual(question)
  for (const model of ['costly', '', 'constructor', '__proto__']) {
    await expect(collect(proxy.client(), { ...question, model })).rejects.toMatchObject({ code: 'unknown-model' })
  }
  expect(proxy.adapter.stream).not.toHaveBeenCalled()
})

test.each(['Serve ada.', async (user) => `Serve ${user}.`])('pinned instructions come first', async (instructions) => {
  const proxy = createProxy({ instructions })
  await collect(proxy.client())
  await collect(proxy.client(), { ...question, system: '' })
  expect(proxy.adapter.stream.mock.calls.map(([{ system }]) => system)).toEqual([
    'Serve ada.\n\nBe brief.',
    'Serve ada.',
  ])
})

test('a reply past maxReplyChars ends as cut off, and its call is aborted', async () => {
  const proxy = createProxy({ adapter: adapterOf(text('12345'), text('6'), finish), maxReplyChars: 5 })
  expect(await collect(proxy.client())).toEqual([text('12345'), { type: 'finish', reason: 'length' }])
  await waitFor(() => expect(proxy.adapter.stream.mock.calls[0][1].signal.aborted).toBe(true))
})

test('reports the user and usage once, and survives hooks that throw', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  const onUsage = vi.fn().mockRejectedValue(new Error('The ledger is down'))
  const proxy = createProxy({ onUsage, onError: () => Promise.reject(new Error('So is the log')) })
  expect(await collect(proxy.client())).toEqual([text('Hi'), finish])
  expect(onUsage.mock.calls).toEqual([
    [{ user: 'ada', outcome: 'stop', usage: finish.usage, replyChars: 2, durationMs: expect.any(Number) }],
  ])
  await waitFor(() => expect(log).toHaveBeenCalledWith(expect.stringContaining('The ledger is down')))
})

test.each([
  [new AgentError('context-too-long', 'secret'), { code: 'context-too-long' }],
  [new AgentError('rate-limit', 'secret', { retryAfterMs: 1500 }), { code: 'rate-limit', retryAfterMs: 1500 }],
  [new AgentError('bad-key', 'secret', { cause: 'secret' }), { code: 'bad-key' }],
  [new AgentError('invalid-setup', 'secret'), { code: 'invalid-setup' }],
  [new TypeError('secret'), { code: 'provider-error' }],
])('an upstream %s keeps its code, and its words stay on the server', async (error, expected) => {
  for (const before of [[], [text('Hi')]]) {
    const proxy = createProxy({ adapter: adapterOf(...before, error) })
    await expect(collect(proxy.client())).rejects.toMatchObject({ name: 'AgentError', ...expected })
    expect(proxy.onError.mock.calls).toMatchObject([[{ message: 'secret' }]])
    expect(proxy.onUsage.mock.calls).toMatchObject([[{ outcome: expected.code }]])
    expect(await (await proxy.post()).text()).not.toContain('secret')
  }
})

test('an adapter that ends without finish is an incomplete stream', async () => {
  const proxy = createProxy({ adapter: adapterOf(text('Hi')) })
  await expect(collect(proxy.client())).rejects.toMatchObject({ code: 'incomplete-stream' })
})

test('a client that cancels the body aborts the upstream call, which is no error', async () => {
  const proxy = createProxy({ adapter: hangingAdapter() })
  const reader = (await proxy.post()).body.getReader()
  await reader.read()
  await reader.cancel()
  expect(proxy.adapter.stream.mock.calls[0][1].signal.aborted).toBe(true)
  expect(proxy.onUsage.mock.calls).toMatchObject([[{ user: 'ada', outcome: 'stopped', replyChars: 2 }]])
  expect(proxy.onError).not.toHaveBeenCalled()
})

test('a client that has left already costs no upstream call', async () => {
  const proxy = createProxy()
  const headers = { 'content-type': 'application/json', user: 'ada' }
  await proxy.fetch(url, { method: 'POST', headers, body: JSON.stringify(question), signal: AbortSignal.abort() })
  expect(proxy.adapter.stream).not.toHaveBeenCalled()
})

test('a client that reads nothing holds the model back, and loses nothing', async () => {
  let produced = 0
  const stream = async function* () {
    while (++produced <= 4000) yield text('x'.repeat(100))
    yield finish
  }
  const response = await createProxy({ adapter: { stream } }).post()
  await new Promise((resolve) => setTimeout(resolve, 50))
  expect(produced).toBeLessThan(300)
  expect((await response.text()).match(/^data: /gm)).toHaveLength(4001)
})

test('keep-alives carry a client through a long silence, which the server ends at stallMs', async () => {
  fakeTimers()
  const proxy = createProxy({ adapter: hangingAdapter() })
  const settled = vi.fn()
  collect(proxy.client()).catch(settled)
  await vi.advanceTimersByTimeAsync(590_000)
  expect(settled).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(30_000)
  expect(settled.mock.calls).toMatchObject([[{ code: 'stalled' }]])
  expect(proxy.adapter.stream.mock.calls[0][1].signal.aborted).toBe(true)
  expect(vi.getTimerCount()).toBe(0)
})

test('an adapter gets to clean up after a client that reads nothing', async () => {
  const cleanUp = vi.fn()
  async function* stream() {
    try {
      for (;;) yield text('x'.repeat(20_000))
    } finally {
      cleanUp()
    }
  }
  await createProxy({ adapter: { stream }, stallMs: 20 }).post()
  await waitFor(() => expect(cleanUp).toHaveBeenCalled())
})
