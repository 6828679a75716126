import { anthropic } from 'frontoffice/anthropic'
import { gemini } from 'frontoffice/gemini'
import { ollama, openai, openaiCompatible, openrouter } from 'frontoffice/openai'

export const KEY = 'key-0123456789abcdef'

export const providers = {
  openai: (options) => openai({ apiKey: KEY, ...options }),
  openaiCompatible: (options) =>
    openaiCompatible({ apiKey: KEY, baseUrl: 'https://models.test/v1', model: 'some-model', ...options }),
  openrouter: (options) => openrouter({ apiKey: KEY, model: 'anthropic/claude-haiku-4.5', ...options }),
  ollama: (options) => ollama({ apiKey: KEY, model: 'qwen3', ...options }),
  anthropic: (options) => anthropic({ apiKey: KEY, ...options }),
  gemini: (options) => gemini({ apiKey: KEY, ...options }),
}

export const hello = { role: 'user', text: 'Hello' }

export const weather = {
  name: 'weather',
  description: 'Looks up the weather',
  parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
}

function parse(json) {
  try {
    return JSON.parse(json)
  } catch {
    return 'broken'
  }
}

/** Runs one request to its end, and gathers what came, the error included. */
export async function ask(adapter, request = {}, signal = new AbortController().signal) {
  const reply = { text: '', reasoning: '', events: [], finish: undefined, error: undefined }
  const fragments = new Map()
  try {
    for await (const event of adapter.stream({ system: '', tools: [], messages: [hello], ...request }, { signal })) {
      reply.events.push(event)
      if (event.type === 'finish') reply.finish = event
      else if (event.type !== 'tool-call') reply[event.type] += event.text
      else fragments.set(event.id, { ...event, json: (fragments.get(event.id)?.json ?? '') + event.json })
    }
  } catch (error) {
    reply.error = error
  }
  const toolCalls = [...fragments.values()].map(({ id, name, json }) => ({ id, name, input: parse(json) }))
  return { ...reply, toolCalls, calls: toolCalls.map(({ name, input }) => ({ name, input })) }
}

/** The messages that a reply adds to a history, once saved and loaded again. */
export const answered = ({ text, toolCalls, finish }) =>
  JSON.parse(
    JSON.stringify([
      { role: 'assistant', text, toolCalls, replay: finish.replay },
      ...toolCalls.map(({ id, name }) => ({ role: 'tool', callId: id, name, text: 'Sunny' })),
    ]),
  )

export const sse = (...events) => new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))

export const refusal = (status, message, headers = {}) => Response.json({ error: { message } }, { status, headers })

/** Cuts text or bytes into pieces of the given sizes, over and over. */
export function cut(whole, sizes) {
  const pieces = []
  for (let at = 0; at < whole.length; at += pieces.at(-1).length) {
    pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]))
  }
  return pieces
}

export const inPieces = (bytes, sizes) => new Response(ReadableStream.from(cut(bytes, sizes)))
