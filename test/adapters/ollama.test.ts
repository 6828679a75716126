import { ollama } from 'frontoffice/openai'
import { scriptedFetch } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { ask, refusal, weather } from './replies.ts'

/** An Ollama whose tokens are words. Like the real one, only its own API can be told not to truncate. */
function serverWith(size, steps) {
  const chat = scriptedFetch(steps)
  const server = { size, trials: 0, requests: chat.requests, fetch }
  async function fetch(url, init) {
    const { pathname } = new URL(url)
    if (pathname === '/api/generate') return Response.json({ done_reason: 'load' })
    const models = [
      { name: 'other:latest', context_length: 99_999 },
      { name: 'tiny:latest', context_length: server.size },
    ]
    if (pathname === '/api/ps') return Response.json({ models })
    if (pathname !== '/api/chat') return chat(url, init)
    server.trials++
    const { messages, truncate } = JSON.parse(init.body)
    const count = messages.flatMap(({ content }) => content.split(' ')).length
    if (count <= server.size || truncate !== false)
      return Response.json({ prompt_eval_count: Math.min(count, server.size) })
    return Response.json({ error: 'the input length exceeds the context length' }, { status: 400 })
  }
  return server
}

const words = (count) => ({ messages: [{ role: 'user', text: Array(count).fill('word').join(' ') }] })

test('sends a short request straight away, with no key', async () => {
  const server = serverWith(4096, ['Hi'])
  expect((await ask(ollama({ model: 'tiny', fetch: server.fetch }), words(100))).text).toBe('Hi')
  expect(server.trials).toBe(0)
  expect(server.requests[0].headers.authorization).toBeUndefined()
})

test('lets a long request that fits through, with a reply no longer than the room left', async () => {
  const server = serverWith(4096, ['Hi'])
  expect((await ask(ollama({ model: 'tiny', fetch: server.fetch }), words(3500))).text).toBe('Hi')
  expect(server.requests[0].body.max_tokens).toBe(596)
})

test.each([
  [4096, 5000],
  [4096, 4000],
  [512, 600],
])('with a context of %i, refuses %i tokens and says how to raise it', async (size, count) => {
  const server = serverWith(size, ['A wrong answer'])
  const { error } = await ask(ollama({ model: 'tiny', fetch: server.fetch }), words(count))
  expect(error).toMatchObject({ code: 'context-too-long', message: expect.stringContaining('OLLAMA_CONTEXT_LENGTH') })
  expect(server.requests).toEqual([])
})

test('notices a restart with a larger context', async () => {
  const server = serverWith(4096, ['Hi'])
  const adapter = ollama({ model: 'tiny', fetch: server.fetch })
  await ask(adapter, words(5000))
  server.size = 8192
  expect((await ask(adapter, words(5000))).text).toBe('Hi')
})

test('fails a reply that outgrew the context', async () => {
  const { fetch } = serverWith(4096, [{ text: 'Rambling', usage: { input: 1000, output: 3500 } }])
  expect(await ask(ollama({ model: 'tiny', fetch }))).toMatchObject({
    finish: undefined,
    error: { code: 'context-too-long' },
  })
})

test('behind a gateway that shows only /v1, assumes the smallest default unless told the size', async () => {
  const fetch = scriptedFetch(['Hi'])
  expect((await ask(ollama({ model: 'tiny', fetch }), words(5000))).error.code).toBe('context-too-long')
  expect((await ask(ollama({ model: 'tiny', fetch, contextLength: 32_768 }), words(5000))).text).toBe('Hi')
})

test('falls back to text tools for a model without tool support, and for that model only', async () => {
  const call = '@weather {"city": "Oslo"}'
  const fetch = scriptedFetch([refusal(400, 'library/tiny:latest does not support tools'), call, call, 'Hi'])
  const adapter = ollama({ model: 'tiny', fetch })
  expect(await ask(adapter, { tools: [weather] })).toMatchObject({
    text: '',
    calls: [{ name: 'weather', input: { city: 'Oslo' } }],
  })
  await ask(adapter, { tools: [weather] })
  await ask(adapter, { tools: [weather], model: 'large' })
  expect(fetch.requests.map(({ body }) => 'tools' in body)).toEqual([true, false, false, true])
})

test('restates references and constants, which Ollama would drop, even in a schema that holds itself', async () => {
  const node = z.object({
    kind: z.literal('node'),
    get children() {
      return z.array(node)
    },
  })
  const fetch = scriptedFetch(['Hi'])
  const tools = [{ name: 'f', description: '', parameters: z.toJSONSchema(z.object({ root: node })) }]
  await ask(ollama({ model: 'tiny', fetch, reasoningEffort: 'minimal' }), { tools })
  const { body } = fetch.requests[0]
  expect(body.tools[0].function.parameters.properties.root.properties.kind).toEqual({ type: 'string', enum: ['node'] })
  expect(JSON.stringify(body)).not.toContain('$ref')
  expect(body.reasoning_effort).toBe('low')
})
