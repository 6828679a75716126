import type { ModelMessage, ModelRequest, ModelTool } from '../../core/model/adapter.ts'
import { withoutNotes } from '../../core/model/briefing.ts'
import { excerpt } from '../../core/model/passage.ts'
import { canonical, isSame, type PlainRecord } from '../../core/plain-data.ts'
import type { Readers } from '../../core/reading/reading.ts'
import { type Model, objectSchema, type Prompt, type Step } from './model.ts'
import { FAREWELL } from './text/english.ts'
import { findMentions } from './text/mentions.ts'
import { isAlike, keywordsIn, toUtterance } from './text/words.ts'
import { FINISH, type GuidedTurn, isAppCall, type Move, UPDATE } from './turn.ts'

const NO_TOOL = { name: 'none', description: 'No tool is needed' }
/** Of the person's message, where a question repeats it. */
const MAX_REQUEST_CHARS = 500
const MAX_ARGUMENT_CHARS = 20_000

/** A small model that is left to itself calls one tool for ever. */
const MAX_CALLS_OF_A_TOOL = 3

/** Enough to tell two calls of one tool apart. Shown JSON here, a small model answers the person in JSON. */
function argumentsInWords(input: PlainRecord = {}): string {
  const short = Object.values(input).filter((value) => typeof value !== 'object' && `${value}`.length <= 40)
  return short.length ? ` for ${short.join(', ')}` : ''
}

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
    if (message.name === UPDATE) return []
    const { name, callId, isError, images } = message
    return {
      role: 'user',
      text: `${isError ? 'Failure' : 'Result'} of ${name}${argumentsInWords(inputs.get(callId))}:\n${text}`,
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

/** Has the model pick a tool from a list, or none. It leans to what is listed first, which after a call is none. */
export async function* chooseTool(
  model: Model,
  request: ModelRequest,
  turn: GuidedTurn,
  tools: ModelTool[],
): Step<ModelTool | undefined> {
  if (!tools.length) return
  const hasCalled = turn.calls.some(isAppCall)
  const options = hasCalled ? [NO_TOOL, ...tools] : [...tools, NO_TOOL]
  const list = options.map(({ name, description }) => `- ${name}: ${description}`).join('\n')
  const which = hasCalled ? 'Which tool is still needed for this request?' : 'Which tool fits this request best?'
  const question = `Tools:\n${list}\n\nRequest: ${excerpt(turn.said, MAX_REQUEST_CHARS)}\n${which} Answer as {"tool": name}.`
  const schema = objectSchema({ tool: { type: 'string', enum: options.map(({ name }) => name) } })
  const { tool } = yield* model.decide(promptOf(request, question, schema))
  return tools.find(({ name }) => name === tool)
}

/** The tools worth choosing from. A small model would answer "hello" with one, and "cancel it" with `book`. */
function shortlist(tools: ModelTool[], { said, earlier, images, calls }: GuidedTurn): ModelTool[] {
  const finish = earlier.length + calls.length > 0 ? tools.filter(({ name }) => name === FINISH) : []
  const open = tools.filter(
    ({ name }) => name !== FINISH && calls.filter((call) => call.name === name).length < MAX_CALLS_OF_A_TOOL,
  )
  if (calls.length || !said || images.length) return [...open, ...finish]
  const keywords = keywordsIn(said)
  if (FAREWELL.test(said) && keywords.length < 3) return finish
  // Later on, a bare "yes" may be the answer to an offer.
  if (!keywords.length && !earlier.length) return []
  const ownWordsOf = (tool: ModelTool): string[] =>
    keywordsIn(tool.name).filter(
      (word) => !open.some((other) => other !== tool && keywordsIn(other.name).includes(word)),
    )
  const named = open.filter((tool) =>
    ownWordsOf(tool).some((word) => keywords.some((keyword) => isAlike(word, keyword))),
  )
  return named.length ? open.filter((tool) => named.includes(tool) || tool.readOnly) : [...open, ...finish]
}

/** A figure, a date, a time, a code or an address as the conversation gives it, or nothing if the model made it up. */
function trace(value: unknown, { format }: PlainRecord, request: ModelRequest, readers: Readers): unknown {
  const written = `${value}`
  if (format !== 'date' && (typeof value === 'object' || !/^\S*[\d@]\S*$/.test(written))) return value
  const texts = [request.system, ...request.messages.map(({ text }) => withoutNotes(text))]
  const alone = RegExp(`(?<![\\w.])${written.replace(/[^\w]/g, '\\$&')}(?!\\w|\\.\\d)`, 'i')
  if (texts.some((text) => alone.test(text))) return value

  const kind = format === 'date' ? 'date' : typeof value === 'number' ? 'number' : 'time'
  const said = request.messages.filter(({ role }) => role === 'user').slice(-6)
  const mentions = said.map(({ text }) =>
    findMentions(toUtterance(withoutNotes(text).slice(0, 3000)), readers, false).filter(
      (mention) => mention.kind === kind,
    ),
  )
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
  const traced = properties.map(
    ([key, property]) =>
      [key, written[key] === undefined ? undefined : trace(written[key], property, request, readers)] as const,
  )
  const input = Object.fromEntries(traced.filter(([, value]) => value !== undefined && value !== null))
  return required.every((key) => key in input) ? { ...input, ...known } : undefined
}

/** The next step of a turn with tools and no form: one choice, then that tool's arguments, or else the reply. */
export async function* toolMove(model: Model, request: ModelRequest, turn: GuidedTurn, readers: Readers): Step<Move> {
  const callsOf = (name: string): PlainRecord[] =>
    turn.calls.filter((call) => call.name === name).map(({ input }) => input)
  const tool = yield* chooseTool(model, request, turn, shortlist(request.tools, turn))
  if (tool?.name === FINISH) {
    yield* model.speak(promptOf(request))
    return { call: FINISH, input: {} }
  }
  const input = tool && (yield* writeArguments(model, request, tool, readers))
  if (tool && input && !callsOf(tool.name).map(canonical).includes(canonical(input))) return { call: tool.name, input }
  const lacking =
    tool && !input ? `Ask for what ${tool.name} needs: ${[tool.parameters.required].flat().join(', ')}.` : undefined
  const reason = yield* model.speak(
    promptOf(
      request,
      lacking ??
        (turn.calls.length
          ? `Using the results above, reply in plain words to: ${excerpt(turn.said, MAX_REQUEST_CHARS)}`
          : undefined),
    ),
  )
  return { spoken: reason === 'tool-calls' ? 'stop' : reason }
}
