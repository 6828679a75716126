import { AgentError } from '../../core/error.ts'
import type { ModelEvent, ModelRequest } from '../../core/model/adapter.ts'
import { Failure } from '../provider/failure.ts'
import type { ProviderOptions } from '../provider/options.ts'
import { createProvider, type ProviderAdapter } from '../provider/provider.ts'
import type { Connection, Finish, Reader, Settings, Wire } from '../provider/wire.ts'
import { withTextTools } from '../text/with-text-tools.ts'
import { chatWire } from './compatible.ts'
import { checkRoom, findContextSize } from './ollama-context.ts'
import { plainSchema } from './ollama-schema.ts'
import { type ChatBody, writeChat } from './request.ts'
import { type ChatChunk, readChat } from './response.ts'

export interface OllamaOptions extends ProviderOptions {
  /** A model that has been pulled, such as `qwen3`. */
  model: string
  /** The server's context in tokens, for when only `/v1` is reachable. It raises nothing. Default: ask the server. */
  contextLength?: number
}

const NEAREST_EFFORT = { minimal: 'low', xhigh: 'high', max: 'high' } as Record<string, Settings['reasoningEffort']>

function write(request: ModelRequest, settings: Settings): ChatBody {
  const tools = request.tools.map((tool) => ({ ...tool, parameters: plainSchema(tool.parameters) }))
  const reasoningEffort = NEAREST_EFFORT[settings.reasoningEffort ?? ''] ?? settings.reasoningEffort
  return writeChat({ ...request, tools }, { ...settings, reasoningEffort })
}

function ollamaWire(contextLength: number | undefined): Wire<ChatBody, ChatChunk> {
  const sizes = new Map<string, number | undefined>()
  return {
    name: 'ollama',
    defaults: { baseUrl: 'http://localhost:11434', stallMs: 300_000 },
    ownOptions: 'contextLength#',
    advice: {
      network: 'Ollama could not be reached. Start it, and add any page that is not on localhost to OLLAMA_ORIGINS.',
      'unknown-model': 'The model is not installed. Fetch it with `ollama pull`.',
      'context-too-long':
        'The conversation does not fit the context that Ollama gives this model. Restart Ollama with a larger ' +
        'OLLAMA_CONTEXT_LENGTH, or set num_ctx in a Modelfile.',
    },
    concessions: chatWire.concessions,
    write,
    async send(body: ChatBody, given: Connection): Promise<Response> {
      const connection = { ...given, baseUrl: given.baseUrl.replace(/\/(v1|api)$/, '') }
      const post = (sent: ChatBody): Promise<Response> =>
        chatWire.send(sent, { ...connection, baseUrl: `${connection.baseUrl}/v1` })
      // Hosted models get their whole context, and refuse what exceeds it.
      if (/[:-]cloud$/.test(body.model) || connection.baseUrl === 'https://ollama.com') return post(body)
      try {
        const size = contextLength ?? sizes.get(body.model) ?? (await findContextSize(connection))
        sizes.set(body.model, size)
        const room = await checkRoom(body, size, connection)
        return await post({ ...body, max_tokens: room ? Math.min(room, body.max_tokens ?? room) : body.max_tokens })
      } catch (thrown) {
        // The cure may be a restart with another size.
        sizes.delete(body.model)
        throw thrown
      }
    },
    read(emit: (event: ModelEvent) => void, settings: Settings): Reader<ChatChunk> {
      const { take, end } = readChat(emit, settings)
      return {
        take,
        end(): Finish | undefined {
          const finish = end()
          const size = sizes.get(settings.model)
          const { input = 0, output = 0 } = finish?.usage ?? {}
          // When a reply outgrows the context, Ollama forgets the start of the prompt and writes on. A reply that was
          // stopped there instead is the prompt's fault only if the prompt took most of the room.
          const hasOutgrown = size && input + output >= size && (finish?.reason !== 'length' || input > size / 2)
          if (hasOutgrown) {
            sizes.delete(settings.model)
            throw new Failure('context-too-long', `the reply outgrew a context of ${size} tokens`)
          }
          return finish
        },
      }
    },
  }
}

/** A model served by Ollama. It needs no key, and a model without tool support gets text tools. */
export function ollama(options: OllamaOptions): ProviderAdapter {
  const native = createProvider(ollamaWire(options?.contextLength), { ...options })
  const textual = withTextTools(native)
  const toolless = new Set<string>()

  async function* stream(given: ModelRequest, control: { signal: AbortSignal }): AsyncGenerator<ModelEvent> {
    const request = { ...given, model: given.model || native.getModel() }
    if (!toolless.has(request.model)) {
      try {
        return yield* native.stream(request, control)
      } catch (thrown) {
        if (!(thrown instanceof AgentError && thrown.message.includes('does not support tools'))) throw thrown
        toolless.add(request.model)
      }
    }
    yield* textual.stream(request, control)
  }

  return { ...native, stream }
}
