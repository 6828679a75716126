import { unlessAborted } from '../abortable.ts'
import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import type { PreparedRequest } from '../model/request.ts'
import { createCitationFinder } from '../model/sources.ts'
import type { CallTraits, StoredCall, StoredReply } from '../model/transcript.ts'
import { isRecord, type PlainRecord } from '../plain-data.ts'
import type { AgentTool, CallRunner, Turn } from './agent.ts'
import { withChildSignal } from './child-signal.ts'
import { createResponseAccumulator, type Finish, type ResponseAccumulator } from './response-accumulator.ts'

/** About 20 updates a second look smooth, and each further update would cost a render. */
const UPDATE_MS = 48
/** After an update that took long, as of a large form, the next waits this many times as long. */
const REST_FACTOR = 4
const MAX_NESTING = 100
const TRAITS: (keyof CallTraits)[] = ['hidden', 'endsTurn', 'idempotent', 'resumable', 'readOnly', 'isOnServer']

export interface ModelResponse {
  reply: StoredReply
  finish: Finish
  parseErrors: Map<string, unknown>
  /** Only for a reply with calls. */
  runCalls?: CallRunner
}

function checkNesting(value: unknown, depth = 0): void {
  if (depth > MAX_NESTING) throw new Error(`they nest more than ${MAX_NESTING} deep`)
  if (typeof value === 'object' && value) for (const part of Object.values(value)) checkNesting(part, depth + 1)
}

function checkArguments(input: unknown): PlainRecord {
  if (!isRecord(input)) throw new Error('they are not an object')
  checkNesting(input)
  return input
}

/** Builds the reply from what has arrived so far. Pass `parseErrors`, which this fills, once the response is complete. */
function toReply(
  start: StoredReply,
  { text, reasoning, calls: received }: ResponseAccumulator,
  tools: Record<string, AgentTool>,
  parseErrors?: Map<string, unknown>,
): StoredReply {
  const calls = received.map(({ id, name, json }) => {
    const tool = tools[name]
    const call: StoredCall = { id, name, input: {}, status: 'pending' }
    for (const trait of TRAITS) if (tool?.[trait]) Object.assign(call, { [trait]: tool[trait] })
    try {
      if (parseErrors) call.input = checkArguments(JSON.parse(json.trim() || '{}'))
      else if (tool?.parsePartial) call.input = checkArguments(tool.parsePartial(json))
    } catch (thrown) {
      parseErrors?.set(call.id, thrown)
    }
    return call
  })
  const callTexts = calls.flatMap(({ name, input }) => tools[name]?.replyText?.(input) ?? [])
  const callText = [...new Set(callTexts)].filter((part) => part && !text.includes(part)).join('\n\n')
  const dependsOnCalls = callTexts.length > 0 && (callText || text.trim())
  return {
    ...start,
    text: callText && text.trim() ? `${text}\n\n${callText}` : callText || text,
    ...(reasoning && { reasoning }),
    ...(calls.length > 0 && { toolCalls: calls }),
    ...(dependsOnCalls && { trace: { ...start.trace, ...(callText && { callText }), ownText: text } }),
  }
}

export async function streamReply(
  { agent, store, signal }: Turn,
  { request, trace, shortenedFiles }: PreparedRequest,
): Promise<ModelResponse> {
  const start: StoredReply = { id: createId(), role: 'assistant', createdAt: Date.now(), text: '', trace }
  if (shortenedFiles.length) start.shortenedFiles = shortenedFiles
  const tools = agent.toolsFor(trace.skill)
  const response = createResponseAccumulator()
  let hasUnshown = true
  let timer: ReturnType<typeof setTimeout> | undefined

  const findCitations = createCitationFinder(store.getState().messages)
  const withSources = (reply: StoredReply): StoredReply => Object.assign(reply, findCitations(reply.text))

  function show(): void {
    if (hasUnshown) store.set({ streaming: withSources(toReply(start, response, tools)) })
    hasUnshown = false
  }

  function tick(): void {
    timer = undefined
    if (!hasUnshown) return
    const startedAt = performance.now()
    show()
    const restMs = (performance.now() - startedAt) * REST_FACTOR
    // Updates are aligned to the clock, so that replies that stream side by side render in the same frames.
    timer = setTimeout(tick, Math.max(restMs, UPDATE_MS + 4 - ((Date.now() + 4) % UPDATE_MS)))
  }

  async function read(childSignal: AbortSignal): Promise<Finish> {
    const origin = agent.server && { ...agent.server.origin(), skill: trace.skill, requestId: start.id }
    for await (const event of agent.settings().adapter.stream(request, { signal: childSignal, origin })) {
      signal.throwIfAborted()
      if (event?.type === 'progress')
        store.set({ progress: { stage: event.stage, done: event.done, total: event.total } })
      else if (store.getState().progress) store.set({ progress: undefined })
      if (!response.add(event)) continue
      hasUnshown = true
      if (!timer) tick()
    }
    if (!response.finish)
      throw new AgentError('incomplete-stream', 'The reply ended before it was complete. Try again.')
    return response.finish
  }

  // Stop keeps the text that is in `streaming` at the moment of the abort, so all text so far must be there.
  signal.addEventListener('abort', show)
  try {
    show()
    const finish = await unlessAborted(withChildSignal(signal, read), signal)
    // The reply stays streaming while this loads, so that the form keeps showing the values that it is about to get.
    const runCalls = response.calls.length ? await unlessAborted(agent.callRunner(), signal) : undefined
    const parseErrors = new Map<string, unknown>()
    return { reply: withSources(toReply(start, response, tools, parseErrors)), finish, parseErrors, runCalls }
  } catch (thrown) {
    if (!signal.aborted) show()
    throw thrown
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', show)
  }
}
