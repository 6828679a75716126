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

const asking = { tools: [weather], messages: [{ role: 'user', text: 'Weather in Oslo?' }] }
const GUIDED_CALL = ['{"tool": "weather"}', '{"city": "Oslo"}']

test.each([
  ['a small model', 1.7e9, ['tools'], undefined, 'guided'],
  ['a model without tools', 27e9, [], undefined, 'guided'],
  ['a capable model', 8e9, ['tools'], undefined, 'native'],
  ['a capable model, when told to be,', 8e9, ['tools'], true, 'guided'],
  ['a small model, when told not to be guided,', 1.7e9, ['tools'], false, 'native'],
  ['a model without tools, when told not to be guided,', 1.7e9, [], false, 'text'],
])('%s calls a tool in the way that suits it', async (_, parameters, capabilities, guided, way) => {
  const call = { name: 'weather', input: { city: 'Oslo' } }
  const steps = { guided: GUIDED_CALL, native: [{ toolCalls: [call] }], text: ['@weather {"city": "Oslo"}'] }[way]
  const server = serverWith(4096, steps)
  const fetch = (url, init) =>
    url.endsWith('/api/show')
      ? Promise.resolve(Response.json({ capabilities, model_info: { 'general.parameter_count': parameters } }))
      : server.fetch(url, init)
  expect(await ask(ollama({ model: 'tiny', fetch, guided }), asking)).toMatchObject({ text: '', calls: [call] })
  const { tools, response_format } = server.requests[0].body
  expect([!!tools, response_format?.type]).toEqual([way === 'native', way === 'guided' ? 'json_schema' : undefined])
})

test('behind a gateway, learns from its refusal that a model has no tools, and for that model only', async () => {
  const fetch = scriptedFetch([
    refusal(400, 'library/tiny:latest does not support tools'),
    ...GUIDED_CALL,
    '{}',
    'Hi',
    'Hi',
  ])
  const adapter = ollama({ model: 'tiny', fetch })
  expect(await ask(adapter, asking)).toMatchObject({ calls: [{ name: 'weather', input: { city: 'Oslo' } }] })
  await ask(adapter, asking)
  await ask(adapter, { ...asking, model: 'large' })
  expect(fetch.requests.map(({ body }) => 'tools' in body)).toEqual([true, false, false, false, false, true])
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
