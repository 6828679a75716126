import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  TextBlockParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages'
import type { ModelImage, ModelMessage, ModelRequest } from '../../core/model/adapter.ts'
import { acceptableId, alternate, orPlaceholder, resultTextOf, type Turn } from '../provider/messages.ts'
import { type AssistantMessage, piecesOf } from '../provider/replay.ts'
import { PATTERN_REFUSAL, portableSchema, RESPONSE_SCHEMA_REFUSAL, responseSchemaOf } from '../provider/schema.ts'
import type { Settings } from '../provider/wire.ts'
import { DEFAULT_MAX_TOKENS, type Thinking, thinkingOf } from './thinking.ts'

export const ANTHROPIC_CONCESSIONS: Record<string, RegExp> = {
  replay: /bound to a different conversation|signature|thinking`? blocks?/i,
  reasoningEffort: /effort/i,
  thinking: /thinking/i,
  'eager input': /eager_input_streaming/,
  cache: /cache_control/,
  pattern: PATTERN_REFUSAL,
  responseSchema: RESPONSE_SCHEMA_REFUSAL,
}

type AnthropicTurn = Turn<'user' | 'assistant', ContentBlockParam>

const idOf = (id: string): string => acceptableId(id, /^[\w-]{1,64}$/)

const isThinking = (block: { type?: unknown }): boolean =>
  block.type === 'thinking' || block.type === 'redacted_thinking'

/** Blank text is refused. */
const textBlocks = (text: string): TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : [])

const contentOf = (text: string, images: ModelImage[] = []): (TextBlockParam | ImageBlockParam)[] => [
  ...images.map(
    ({ mediaType, base64 }): ImageBlockParam => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data: base64 },
    }),
  ),
  ...textBlocks(images.length ? text : orPlaceholder(text)),
]

const assistant = (message: AssistantMessage, settings: Settings): ContentBlockParam[] =>
  piecesOf(message, settings).flatMap((piece): ContentBlockParam[] => {
    if (piece.kind === 'signed') return isThinking(piece.fields) ? [piece.fields as unknown as ContentBlockParam] : []
    if (piece.kind === 'text') return textBlocks(piece.text)
    return [{ type: 'tool_use', id: idOf(piece.call.id), name: piece.call.name, input: piece.call.input }]
  })

function turnOf(message: ModelMessage, settings: Settings): AnthropicTurn {
  if (message.role === 'assistant') return { role: 'assistant', parts: assistant(message, settings) }
  if (message.role === 'user') return { role: 'user', parts: contentOf(message.text, message.images) }
  const { callId, text, images, isError } = message
  // A failed result may hold only text.
  const is_error = (isError && !images?.length) || undefined
  const content = contentOf(isError && !is_error ? resultTextOf(message) : text, images)
  return { role: 'user', parts: [{ type: 'tool_result', tool_use_id: idOf(callId), content, is_error }] }
}

/** Whether the request continues a run of tool calls that did not open with thinking. */
function isInUnsignedTurn(turns: AnthropicTurn[]): boolean {
  const asked = turns.findLastIndex(({ role, parts }) => role === 'user' && parts[0]?.type !== 'tool_result')
  const opening = turns[asked + 1]?.parts[0]
  return !!opening && !isThinking(opening)
}

export function writeAnthropic(
  request: ModelRequest,
  settings: Settings,
  thinking?: Thinking,
): MessageCreateParamsStreaming {
  const { without } = settings
  const cache_control = { type: 'ephemeral' } as const
  const turns = alternate(request.messages.map((message) => turnOf(message, settings)))
  const system = textBlocks(request.system).map((block) => ({ ...block, cache_control }))
  const tools = request.tools.map(
    ({ name, description, parameters }): Tool => ({
      name,
      description,
      input_schema: portableSchema(parameters, without) as Tool.InputSchema,
      // Otherwise each argument is held back until it is whole, and the form fills late.
      eager_input_streaming: without.has('eager input') ? undefined : true,
    }),
  )
  const schema = responseSchemaOf(request.responseSchema, without)
  const thought = thinkingOf(thinking, settings, isInUnsignedTurn(turns))
  return {
    model: settings.model,
    max_tokens: settings.maxTokens ?? DEFAULT_MAX_TOKENS,
    stream: true,
    tools: tools.length ? tools : undefined,
    // The mark on the system prompt serves every conversation; the one on the request follows this history's end.
    system: system.length ? system : undefined,
    cache_control: without.has('cache') ? undefined : cache_control,
    messages: turns.map(({ role, parts }) => ({ role, content: parts })),
    ...thought,
    ...(schema && { output_config: { ...thought.output_config, format: { type: 'json_schema', schema } } }),
  }
}
