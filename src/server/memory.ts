import { toAgentError } from '../core/error.ts'
import { DEFAULT_SCOPE, type Memory, type MemoryNotice } from '../core/memory/memory.ts'
import type { MemoryCall, MemoryResult, SubscriptionEvent } from '../core/model/wire-memory.ts'
import { Refusal, toWireError } from './errors.ts'
import { createEventStream } from './event-stream.ts'
import type { Call, Settings } from './options.ts'
import { memoryCall, validate } from './schemas.ts'

/** The client then subscribes again, and so passes `authorize` again. */
const SUBSCRIPTION_MS = 300_000

/** A page's own scopes only ever divide its user's. An id that starts with `[` could pass for such a division. */
function storedScope(user: string, scope: string): string {
  if (scope !== DEFAULT_SCOPE && scope !== user) return JSON.stringify([user, scope])
  return user.startsWith('[') ? JSON.stringify([user]) : user
}

async function perform(memory: Memory, scope: string, call: MemoryCall): Promise<unknown> {
  switch (call.method) {
    case 'load':
      return memory.load({ scope, id: call.id }, call.from)
    case 'loadImages':
      return memory.loadImages({ scope, id: call.id }, [...new Set(call.ids)])
    case 'append':
      return memory.append({ scope, id: call.id }, call.expected, call.change)
    case 'delete':
      return memory.delete({ scope, id: call.id })
    case 'purge':
      return memory.purge(scope)
    case 'stats':
      return memory.getStats(scope)
    case 'query': {
      const summaries = await memory.queryConversations({ ...call.query, scope })
      return summaries.map((summary) => ({ ...summary, scope: call.scope }))
    }
  }
}

function streamNotices(
  { keepAliveMs, report }: Settings,
  { request, cors }: Call,
  memory: Memory,
  scope: string,
): Response {
  const endsAt = Date.now() + SUBSCRIPTION_MS
  const stream = createEventStream(request, cors, keepAliveMs, () => Date.now() > endsAt && stream.end())
  const send: (event: SubscriptionEvent) => Promise<void> | undefined = stream.send
  // A client that falls behind is dropped, not buffered for. It catches up when it returns.
  const pass = (notice: MemoryNotice): unknown => send({ type: 'notice', notice }) && stream.end()

  async function open(): Promise<void> {
    let early: MemoryNotice[] | undefined = []
    const leave = memory.subscribe?.(scope, (notice) => (early ? early.push(notice) : pass(notice)))
    stream.signal.addEventListener('abort', () => leave?.())
    const summaries = await memory.queryConversations({ scope })
    await send({ type: 'ready', revisions: summaries.map(({ id, revision }) => [id, revision]) })
    early.forEach(pass)
    early = undefined
    // Without notices to pass on, the client's reconnecting amounts to polling.
    if (!leave) stream.end()
  }

  if (!stream.signal.aborted) {
    open().catch((thrown) => {
      const error = toAgentError(thrown, 'storage-unavailable')
      report(error)
      stream.send(toWireError(error))
      stream.end()
    })
  }
  return stream.response
}

/** Serves a call of `proxyMemory`. */
export async function answerMemory(settings: Settings, call: Call): Promise<Response> {
  const { memory } = settings
  if (!memory) throw new Refusal(400, 'storage-unavailable', 'The proxy keeps no conversations. Give it a memory.')
  const asked = validate(memoryCall, call.body)
  const scope = storedScope(call.user, asked.scope)
  if (asked.method === 'subscribe') return streamNotices(settings, call, memory, scope)
  try {
    const result: MemoryResult<unknown> = { type: 'result', value: await perform(memory, scope, asked) }
    return Response.json(result, { headers: call.cors })
  } catch (thrown) {
    const error = toAgentError(thrown, 'storage-unavailable')
    throw error.code === 'invalid-input' ? new Refusal(400, error.code, error.message) : error
  }
}
