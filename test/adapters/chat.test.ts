import fc from 'fast-check'
import { scriptedFetch } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { answered, ask, cut, hello, inPieces, providers, refusal, sse } from './replies.ts'

const stream = (...deltas) =>
  sse(...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason: 'stop' }] })
const read = (response) => ask(providers.openaiCompatible({ fetch: scriptedFetch([response]) }))
const call = (index, id, name, json) => ({ tool_calls: [{ index, id, function: { name, arguments: json } }] })
const _ = undefined

async function sent(request, options = {}, before = []) {
  const fetch = scriptedFetch([...before, 'Hi'])
  await ask(providers.openaiCompatible({ fetch, ...options }), request)
  return fetch.requests.at(-1).body
}

const toolTurn = [
  hello,
  { role: 'assistant', text: '', toolCalls: [{ id: 'toolu_01', name: 'clock', input: {} }] },
  { role: 'tool', callId: 'toolu_01', name: 'clock', text: 'No clock', isError: true },
]

test.each([
  ['interleave', [call(0, 'a', 'f', '{"n"'), call(1, 'b', 'f', '{"n"'), call(0, _, _, ':1}'), call(1, _, _, ':2}')]],
  ['lack an index', [call(_, 'a', 'f', '{"n"'), call(_, '', '', ':1}'), call(_, 'b', 'f', '{"n":2}')]],
  ['share an index', [call(0, 'a', 'f', '{"n":1}'), call(0, 'b', 'f', '{"n":2}')]],
  ['share an id', [call(0, 'a', 'f', '{"n":1}'), call(1, 'a', 'f', '{"n":2}')]],
  ['lack both', [call(_, '', 'f', '{"n":1}'), call(_, '', 'f', '{"n":2}')]],
  ['repeat their name', [call(0, 'a', 'f', '{"n"'), call(0, 'a', 'f', ':1}'), call(1, 'b', 'f', '{"n":2}')]],
  ['change id midway', [call(0, 'a', 'f', '{"n"'), call(0, 'z', null, ':1}'), call(1, 'b', 'f', '{"n":2}')]],
  ['are named late', [call(0, 'a', _, '{"n"'), call(0, _, 'f', ':1}'), call(1, 'b', 'f', '{"n":2}')]],
  [
    'hold objects',
    [call(0, 'a', 'f', { n: 1 }), { tool_calls: [{ index: 0, function: null }] }, call(1, 'b', 'f', { n: 2 })],
  ],
])('tells two calls apart when they %s', async (_, deltas) => {
  const { calls, finish } = await read(stream(...deltas))
  expect(calls).toEqual([1, 2].map((n) => ({ name: 'f', input: { n } })))
  expect(finish.reason).toBe('tool-calls')
})

test.each([
  ['\n<think>Is 1 < 2?</think>\n\nYes.', 'Is 1 < 2?', 'Yes.'],
  ['<thinking>Hmm</thinking>Yes', 'Hmm', 'Yes'],
  ['<think>Never closed </thi', 'Never closed </thi', ''],
  ['Write <think> like so', '', 'Write <think> like so'],
  [' <thin', '', ' <thin'],
])('parts %j into reasoning and text, however it is cut', async (content, reasoning, text) => {
  const property = fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }), async (sizes) => {
    expect(await read(stream(...cut(content, sizes).map((content) => ({ content }))))).toMatchObject({
      reasoning,
      text,
    })
  })
  await fc.assert(property, { seed: 1, numRuns: 20 })
})

test('keeps a character whole when its bytes arrive apart', async () => {
  const bytes = new Uint8Array(await stream({ content: 'Grüße 👋' }).arrayBuffer())
  expect((await read(inPieces(bytes, [1]))).text).toBe('Grüße 👋')
})

test('reads content that comes as parts', async () => {
  const content = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hmm' }] },
    { type: 'text', text: 'Yes' },
  ]
  expect(await read(stream({ content }))).toMatchObject({ reasoning: 'Hmm', text: 'Yes' })
})

test('shows a refusal, and finishes as one', async () => {
  expect(await read(stream({ refusal: 'No.' }))).toMatchObject({ text: 'No.', finish: { reason: 'refusal' } })
})

test('counts reasoning that only the total holds', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 50 }
  expect((await read(sse({ choices: [{ finish_reason: 'stop' }], usage }))).finish.usage).toEqual({
    input: 10,
    output: 40,
  })
})

test('joins neighbours of one role, and marks a failed result', async () => {
  const { messages } = await sent({ messages: [hello, hello, { role: 'assistant', text: 'Hi' }, ...toolTurn.slice(1)] })
  expect(messages).toEqual([
    { role: 'user', content: 'Hello\n\nHello' },
    {
      role: 'assistant',
      content: 'Hi',
      tool_calls: [{ id: 'toolu_01', type: 'function', function: { name: 'clock', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'toolu_01', content: 'Error: No clock' },
  ])
})

test('puts the images of results after the last result', async () => {
  const images = [{ mediaType: 'image/png', base64: 'AA==' }]
  const results = ['a', 'b'].map((callId) => ({ role: 'tool', callId, name: 'camera', text: 'Shot', images }))
  const toolCalls = ['a', 'b'].map((id) => ({ id, name: 'camera', input: {} }))
  const { messages } = await sent({ messages: [hello, { role: 'assistant', text: '', toolCalls }, ...results] })
  expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'tool', 'user'])
  expect(messages[4].content.filter(({ type }) => type === 'image_url')).toHaveLength(2)
})

test('gives Mistral ids of nine letters and digits, known by its name or by its complaint', async () => {
  const complaint = Response.json({ message: 'Tool call id was toolu_01 but must be a-z, A-Z, 0-9' }, { status: 400 })
  for (const body of [
    await sent({ messages: toolTurn }, { model: 'mistral-small' }),
    await sent({ messages: toolTurn }, {}, [complaint]),
  ]) {
    expect(body.messages[2].tool_call_id).toMatch(/^[a-z\d]{9}$/i)
    expect(body.messages[1].tool_calls[0].id).toBe(body.messages[2].tool_call_id)
  }
})

test('returns plain reasoning and signatures beside the calls they came with', async () => {
  const extra_content = { google: { thought_signature: 'signed' } }
  const signed = { tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' }, extra_content }] }
  const { messages } = await sent({
    messages: [hello, ...answered(await read(stream({ reasoning_content: 'Hmm' }, signed)))],
  })
  expect(messages[1]).toMatchObject({ reasoning_content: 'Hmm', tool_calls: [{ extra_content }] })
})

test('supplies a stand-in where a server demands reasoning that is gone', async () => {
  const deepseek = await sent({ messages: toolTurn }, {}, [refusal(400, 'Missing `reasoning_content` field')])
  expect(deepseek.messages[1].reasoning_content).toBe(' ')
  const google = await sent({ messages: toolTurn }, { model: 'gemini-3' }, [
    refusal(400, 'Missing a thought_signature'),
  ])
  expect(google.messages[1].tool_calls[0].extra_content.google.thought_signature).toBe(
    'skip_thought_signature_validator',
  )
})

test('adapts to a server that refuses max_tokens and stream_options', async () => {
  const complaints = [
    refusal(400, "Use 'max_completion_tokens' instead"),
    refusal(422, 'stream_options: not permitted'),
  ]
  expect(await sent({}, { maxTokens: 50 }, complaints)).toEqual({
    model: 'some-model',
    messages: [{ role: 'user', content: 'Hello' }],
    stream: true,
    max_completion_tokens: 50,
  })
})

test('sends a schema without the keywords and patterns that servers choke on', async () => {
  const schema = z.object({
    email: z.email(),
    pattern: z.string().regex(/^\d+$/).meta({ widget: 'pin' }),
    any: z.string().regex(/(?!x)/),
  })
  const { tools } = await sent({ tools: [{ name: 'f', description: '', parameters: z.toJSONSchema(schema) }] })
  expect(tools[0].function.parameters).toEqual({
    type: 'object',
    properties: {
      email: { type: 'string', format: 'email' },
      pattern: { type: 'string', pattern: '^\\d+$' },
      any: { type: 'string' },
    },
    required: ['email', 'pattern', 'any'],
    additionalProperties: false,
  })
})

test('sends a tuple in the form that llama.cpp can compile', async () => {
  const parameters = z.toJSONSchema(z.object({ point: z.tuple([z.number()]) }))
  const { tools } = await sent({ tools: [{ name: 'f', description: '', parameters }] })
  const { prefixItems, items } = tools[0].function.parameters.properties.point
  expect([prefixItems, items]).toEqual([[{ type: 'number' }], undefined])
})

test.each(['openai', 'openaiCompatible', 'openrouter'])(
  '%s gives a tuple `items` where they are demanded',
  async (name) => {
    const parameters = z.toJSONSchema(z.object({ range: z.tuple([z.string(), z.number()]).nullable() }))
    const complaint = refusal(
      400,
      "Invalid schema for function 'f': In context=('properties', 'range'), array schema missing items.",
    )
    const fetch = scriptedFetch([complaint, 'Hi'])
    expect((await ask(providers[name]({ fetch }), { tools: [{ name: 'f', description: '', parameters }] })).text).toBe(
      'Hi',
    )
    expect(JSON.stringify(fetch.requests[1].body.tools)).toContain(
      '"items":{"anyOf":[{"type":"string"},{"type":"number"}]}',
    )
  },
)

test.each([
  ['length', 'length'],
  ['MAX_TOKENS', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['content_filter', 'refusal'],
  ['SAFETY', 'refusal'],
  ['sensitive', 'refusal'],
  ['end_turn', 'tool-calls'],
])('a reply with a call that ends with %s finishes as %s', async (finish_reason, reason) => {
  const { finish } = await read(sse({ choices: [{ delta: call(0, 'a', 'f', ''), finish_reason }] }))
  expect(finish.reason).toBe(reason)
})

test('sends only headers that pass any CORS check', async () => {
  const fetch = scriptedFetch(['Hi'])
  await ask(providers.openaiCompatible({ fetch }))
  expect(Object.keys(fetch.requests[0].headers)).toEqual(['authorization', 'content-type'])
})

test('openrouter asks for effort and caching its own way, and returns reasoning as one signed block', async () => {
  const fetch = scriptedFetch([{ reasoning: 'A thought in many pieces', text: 'Hi' }, 'Bye'])
  const adapter = providers.openrouter({ fetch, reasoningEffort: 'high' })
  await ask(adapter, { messages: [hello, ...answered(await ask(adapter)), hello] })
  const { body } = fetch.requests[1]
  expect(body).toMatchObject({ reasoning: { effort: 'high' }, cache_control: { type: 'ephemeral' } })
  expect(body.messages[1].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'A thought in many pieces', signature: 'signature-1' },
  ])
})
