import type { ModelMessage, ModelRequest, ModelTool } from '../../core/model/adapter.ts'
import { withoutNotes } from '../../core/model/briefing.ts'
import { canonical, isSame, type PlainRecord } from '../../core/plain-data.ts'
import type { Readers } from '../../core/reading/reading.ts'
import { type Model, objectSchema, type Prompt, type Step } from './model.ts'
import { findMentions } from './text/mentions.ts'
import { toUtterance } from './text/words.ts'
import type { GuidedTurn, Move } from './turn.ts'

const NO_TOOL = 'none'
const MAX_ARGUMENT_CHARS = 20_000

/** A small model that is left to itself calls one tool for ever. */
const MAX_CALLS_OF_A_TOOL = 3

/** The conversation for a model that is shown no tool calls. Each message is restated alone, so caches stay warm. */
function plainMessages(messages: ModelMessage[]): ModelMessage[] {
  const inputs = new Map(
    messages
      .flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
      .map(({ id, input }) => [id, input]),
  )
  return messages.flatMap((message): ModelMessage | [] => {
    const text = withoutNotes(message.text)
    if (message.role === 'assistant') return text.trim() ? { role: 'assistant', text } : []
    if (message.role === 'user') return text || message.images ? { ...message, text } : []
    if (message.name === 'update_state') return []
    const { name, callId, isError, images } = message
    return {
      role: 'user',
      text: `${name} ${JSON.stringify(inputs.get(callId))} ${isError ? 'failed' : 'returned'}:\n${text}`,
      ...(images && { images }),
    }
  })
}

function promptOf({ system, messages }: ModelRequest, question?: string, responseSchema?: PlainRecord): Prompt {
  const plain = plainMessages(messages)
  if (question || plain.at(-1)?.role !== 'user') plain.push({ role: 'user', text: question ?? 'Go on.' })
  if (plain[0]?.role !== 'user') plain.unshift({ role: 'user', text: 'Hello.' })
  return { system, messages: plain, ...(responseSchema && { responseSchema }) }
}

export async function* chooseTool(
  model: Model,
  request: ModelRequest,
  tools: ModelTool[],
): Step<ModelTool | undefined> {
  if (!tools.length) return
  const list = [...tools.map(({ name, description }) => `- ${name}: ${description}`), `- ${NO_TOOL}: No tool is needed`]
  const question = `Tools:\n${list.join('\n')}\nWhich tool should be used next? Answer as {"tool": name}.`
  const names = [...tools.map(({ name }) => name), NO_TOOL]
  const { tool } = yield* model.decide(
    promptOf(request, question, objectSchema({ tool: { type: 'string', enum: names } })),
  )
  return tools.find(({ name }) => name === tool)
}

/** The words of the conversation that give a figure or a date, or nothing if the model made it up. */
function trace(value: unknown, { format }: PlainRecord, request: ModelRequest, readers: Readers): unknown {
  const kind = typeof value === 'number' ? 'number' : format === 'date' ? 'date' : undefined
  if (!kind) return value
  const texts = [request.system, ...request.messages.map(({ text }) => withoutNotes(text))]
  if (texts.some((text) => text.includes(`${value}`))) return value
  const said = request.messages
    .filter(({ role }) => role === 'user')
    .map(({ text }) => withoutNotes(text).slice(0, 3000))
  const mentions = said
    .slice(-6)
    .map((text) => findMentions(toUtterance(text), readers, false).filter((mention) => mention.kind === kind))
  if (mentions.flat().some(({ text }) => isSame(readers[kind](text), { value }))) return value
  // Small models cannot count days. If the latest date that was mentioned stands alone, it is the one.
  const [only, other] = mentions.findLast((found) => found.length) ?? []
  return kind === 'date' && !other ? only?.text : undefined
}

/** A call's arguments: those that are `known`, and the rest from the model. Nothing if a needed one was not given. */
export async function* writeArguments(
  model: Model,
  request: ModelRequest,
  tool: ModelTool,
  readers: Readers,
  known: PlainRecord = {},
): Step<PlainRecord | undefined> {
  const properties = Object.entries<PlainRecord>(Object(tool.parameters.properties)).filter(([key]) => !(key in known))
  const required = properties.map(([key]) => key).filter((key) => [tool.parameters.required].flat().includes(key))
  if (!properties.length) return known
  const schema = {
    ...tool.parameters,
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  }
  const question = `Use ${tool.name}: ${tool.description}\nGive its arguments as JSON: ${JSON.stringify(schema.properties)}`
  const written = yield* model.decide(promptOf(request, question, schema), MAX_ARGUMENT_CHARS)
  const traced = properties.map(([key, property]) => [key, trace(written[key], property, request, readers)] as const)
  const input = Object.fromEntries(traced.filter(([, value]) => value !== undefined && value !== null))
  return required.every((key) => key in input) ? { ...input, ...known } : undefined
}

/** The next step of a turn with tools and no form: one choice, then that tool's arguments, or else the reply. */
export async function* toolMove(model: Model, request: ModelRequest, turn: GuidedTurn, readers: Readers): Step<Move> {
  const callsOf = (name: string): PlainRecord[] =>
    turn.calls.filter((call) => call.name === name).map(({ input }) => input)
  const tools = request.tools.filter(({ name }) => callsOf(name).length < MAX_CALLS_OF_A_TOOL)
  const tool = yield* chooseTool(model, request, tools)
  const input = tool && (yield* writeArguments(model, request, tool, readers))
  if (tool && input && !callsOf(tool.name).map(canonical).includes(canonical(input))) return { call: tool.name, input }
  const lacking =
    tool && !input ? `Ask for what ${tool.name} needs: ${[tool.parameters.required].flat().join(', ')}.` : undefined
  const reason = yield* model.speak(promptOf(request, lacking))
  return { spoken: reason === 'tool-calls' ? 'stop' : reason }
}
