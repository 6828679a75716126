import type { ModelImage, ModelMessage, ModelRequest } from '../../core/model/adapter.ts'
import { breakpointFor } from '../provider/cache-breakpoint.ts'
import { withImagesAfterResults } from '../provider/images.ts'
import {
  dataUrlOf,
  isMistral,
  orPlaceholder,
  portableId,
  resultTextOf,
  withoutRepeatedReplies,
} from '../provider/messages.ts'
import { type AssistantMessage, piecesOf, UNSIGNED } from '../provider/replay.ts'
import { BARE_ARRAY_ERROR, portableSchema, responseSchemaOf } from '../provider/schema.ts'
import type { Settings } from '../provider/spec.ts'

type Part =
  { type: 'text'; text: string; prompt_cache_breakpoint?: object } | { type: 'image_url'; image_url: { url: string } }

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | Part[]
  tool_calls?: {
    id: string
    type: 'function'
    function: { name: string; arguments: string }
    extra_content?: unknown
  }[]
  tool_call_id?: string
  reasoning_content?: unknown
  reasoning_details?: unknown
}

export interface ChatBody {
  model: string
  messages: ChatMessage[]
  tools?: { type: 'function'; function: { name: string; description: string; parameters: Record<string, unknown> } }[]
  max_tokens?: number
  [option: string]: unknown
}

export const DROPPABLE: Record<string, RegExp> = {
  temperature: /temperature/i,
  'reasoning with tools': /function tools with reasoning.effort/i,
  reasoningEffort: /reasoning.?effort|reasoning value|think value|support thinking/i,
  max_tokens: /max_completion_tokens/,
  stream_options: /stream_options|include_usage/,
  'foreign ids': /tool.call.id/i,
  'unreasoned calls': /missing.{0,20}reasoning_content|reasoning_content.{0,60}(missing|must be passed)/i,
  'unsigned calls': /missing.{0,20}thought.signature/i,
  replay: /reasoning_(content|details)|signature|thinking|encrypted/i,
  'cache breakpoint': /prompt_cache_breakpoint|messages\W+0\W+content/,
  'bare arrays': BARE_ARRAY_ERROR,
  'user after tool': /\broles?\b|alternat|same turn|message.order/i,
}

const imagePart = (image: ModelImage): Part => ({ type: 'image_url', image_url: { url: dataUrlOf(image) } })

const partsOf = (content: ChatMessage['content']): Part[] =>
  typeof content !== 'string' ? content : content.trim() ? [{ type: 'text', text: content }] : []

function assistant(message: AssistantMessage, settings: Settings): ChatMessage {
  const written: ChatMessage = { role: 'assistant', content: message.text }
  // DeepSeek and Gemini reject a call that comes without its reasoning, but each accepts a placeholder.
  const { dropped } = settings
  for (const piece of piecesOf(message, settings)) {
    if (piece.kind === 'signed') {
      written.reasoning_content = piece.fields.reasoning_content
      written.reasoning_details = piece.fields.reasoning_details
    } else if (piece.kind === 'call') {
      const { id, name, input } = piece.call
      const needsPlaceholder = dropped.has('unsigned calls') && !written.tool_calls
      written.tool_calls ??= []
      written.tool_calls.push({
        id: portableId(id, settings),
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
        extra_content:
          piece.fields?.extra_content ?? (needsPlaceholder ? { google: { thought_signature: UNSIGNED } } : undefined),
      })
    }
  }
  if (dropped.has('unreasoned calls')) written.reasoning_content ??= ' '
  return written
}

/** Mistral refuses it. Claude and Gemini would get the results and the user's words as one message. */
const takesUserAfterTool = (settings: Settings): boolean =>
  !isMistral(settings) && !/claude|gemini/i.test(settings.model) && !settings.dropped.has('user after tool')

function messagesOf(history: ModelMessage[], settings: Settings): ChatMessage[] {
  const messages: ChatMessage[] = []
  // Many chat templates reject two consecutive messages of one role, so those are joined.
  const add = (next: ChatMessage): void => {
    const last = messages.at(-1)
    if (last?.role !== next.role || next.role === 'tool') return void messages.push(next)
    const content =
      typeof last.content === 'string' && typeof next.content === 'string'
        ? [last.content, next.content].filter(Boolean).join('\n\n')
        : [...partsOf(last.content), ...partsOf(next.content)]
    Object.assign(last, next, { content })
  }

  const needed = takesUserAfterTool(settings) ? withoutRepeatedReplies(history) : history
  for (const message of withImagesAfterResults(needed, isMistral(settings))) {
    if (message.role === 'assistant') {
      if (message.text.trim() || message.toolCalls?.length) add(assistant(message, settings))
    } else if (message.role === 'user') {
      const { text, images } = message
      const content = images?.length ? [...partsOf(text), ...images.map(imagePart)] : orPlaceholder(text)
      add({ role: 'user', content })
    } else add({ role: 'tool', tool_call_id: portableId(message.callId, settings), content: resultTextOf(message) })
  }
  return messages
}

function systemOf(text: string, settings: Settings): ChatMessage[] {
  if (!text) return []
  const prompt_cache_breakpoint = breakpointFor(settings)
  return [
    { role: 'system', content: prompt_cache_breakpoint ? [{ type: 'text', text, prompt_cache_breakpoint }] : text },
  ]
}

export function writeChat({ system, tools, messages, responseSchema }: ModelRequest, settings: Settings): ChatBody {
  const { model, dropped } = settings
  const schema = responseSchemaOf(responseSchema, dropped)
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name, description, parameters: portableSchema(parameters, dropped) },
  }))
  return {
    model,
    messages: [...systemOf(system, settings), ...messagesOf(messages, settings)],
    tools: functions.length ? functions : undefined,
    response_format: schema && { type: 'json_schema', json_schema: { name: 'answer', schema } },
    stream: true,
    stream_options: dropped.has('stream_options') ? undefined : { include_usage: true },
    [dropped.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: settings.maxTokens,
    temperature: settings.temperature,
    reasoning_effort: tools.length && dropped.has('reasoning with tools') ? 'none' : settings.reasoningEffort,
  }
}
