import { anthropic } from 'frontoffice/anthropic'
import { gemini } from 'frontoffice/gemini'
import { openai, openaiCompatible } from 'frontoffice/openai'
import { scriptedFetch } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import { ask, refusal } from './replies.ts'

const responseSchema = { type: 'object', properties: { tool: { type: 'string', enum: ['a'] } } }
const compatible = (options) => openaiCompatible({ ...options, baseUrl: 'http://localhost/v1', model: 'm' })

test.each([
  [
    'Chat Completions',
    compatible,
    (body) => body.response_format?.json_schema.schema,
    'response_format is not supported',
  ],
  ['OpenAI', openai, (body) => body.text?.format.schema, "Invalid parameter: 'text.format'"],
  ['Anthropic', anthropic, (body) => body.output_config?.format?.schema, 'output_config.format: not supported'],
  ['Gemini', gemini, (body) => body.generationConfig.responseJsonSchema, 'JSON mode is not enabled for this model'],
])('%s is held to a schema, or asked without one if it refuses', async (_, connect, schemaIn, words) => {
  const fetch = scriptedFetch([refusal(400, words), '{}'])
  const form = { instructions: 'only for guided', fields: [] }
  expect((await ask(connect({ apiKey: 'test', fetch }), { responseSchema, form })).text).toBe('{}')
  expect(fetch.requests.map(({ body }) => schemaIn(body))).toEqual([responseSchema, undefined])
  expect(JSON.stringify(fetch.requests)).not.toContain('only for guided')
})

test('a request’s temperature counts only where the adapter has none', async () => {
  const fetch = scriptedFetch(['a', 'b'])
  for (const temperature of [undefined, 0.7]) await ask(compatible({ fetch, temperature }), { temperature: 0 })
  expect(fetch.requests.map(({ body }) => body.temperature)).toEqual([0, 0.7])
})
