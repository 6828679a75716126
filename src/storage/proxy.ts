import { AgentError, toAgentError } from '../core/error.ts'
import { type ConversationSummary, DEFAULT_SCOPE, type Memory, type StoredConversation } from '../core/memory/memory.ts'
import { callProxy, type ProxyOptions } from '../core/model/wire-client.ts'
import { MEMORY_HEADER, type MemoryCall, type MemoryResult } from '../core/model/wire-memory.ts'
import { createListeners } from './listeners.ts'
import { type Follower, follow } from './proxy-follower.ts'
import { checkQuery } from './query.ts'

function toStorageError(thrown: unknown): AgentError {
  const cause = toAgentError(thrown, 'storage-unavailable')
  if (cause.code.startsWith('storage-') || cause.code === 'invalid-input') return cause
  const code = cause.code === 'too-large' ? 'storage-full' : 'storage-unavailable'
  return new AgentError(code, cause.message, { cause, retryAfterMs: cause.retryAfterMs })
}

/** Browsers allow 64 kB of `keepalive` requests at a time, and a character takes up to three bytes. */
const KEEPALIVE_CHARS = 21_000

/** Lets the small saves of a hidden page finish even if the page is being closed. */
function outlastingThePage(send: ProxyOptions['fetch']): typeof fetch {
  let inFlight = 0
  return async (url, init) => {
    const { length } = String(init?.body)
    const keepalive = Boolean(globalThis.document?.hidden) && inFlight + length <= KEEPALIVE_CHARS
    if (keepalive) inFlight += length
    try {
      return await (send ?? fetch)(url, { ...init, keepalive })
    } finally {
      if (keepalive) inFlight -= length
    }
  }
}

/** Keeps conversations in the `memory` of `createProxyHandler`, so that they follow a user across devices. */
export function proxyMemory(options: ProxyOptions): Memory {
  const followers = new Map<string, Follower>()
  const listeners = createListeners(followerOf)
  const calling = { ...options, fetch: outlastingThePage(options.fetch) }

  /** Starts or stops the scope's subscription, as its listeners require. */
  function followerOf(scope: string): Follower | undefined {
    if (!listeners.scopes.has(scope)) {
      followers.get(scope)?.stop()
      followers.delete(scope)
    } else if (!followers.has(scope)) {
      const call: MemoryCall = { method: 'subscribe', scope }
      const follower = follow(
        (signal) => callProxy(options, call, signal, MEMORY_HEADER),
        (notice) => listeners.notify(scope, notice),
      )
      followers.set(scope, follower)
    }
    return followers.get(scope)
  }

  async function send<Value>(call: MemoryCall): Promise<Value> {
    try {
      for await (const { type, value } of callProxy<MemoryResult<Value>>(calling, call, undefined, MEMORY_HEADER)) {
        if (type === 'result') return value
      }
      throw new Error(`${options.url} gave no result. Check that it is the proxy.`)
    } catch (thrown) {
      throw toStorageError(thrown)
    }
  }

  return {
    async load({ scope, id }, from = 0) {
      const read = followerOf(scope)?.expectRead(id)
      const stored = await send<StoredConversation | undefined>({ method: 'load', scope, id, from })
      read?.(stored?.info.revision)
      return stored
    },
    loadImages: ({ scope, id }, ids) => send({ method: 'loadImages', scope, id, ids }),
    async append({ scope, id }, expected, change) {
      const wrote = followerOf(scope)?.expectWrite()
      const isApplied = await send<boolean>({ method: 'append', scope, id, expected, change })
      if (isApplied) wrote?.({ id, revision: change.info.revision })
      return isApplied
    },
    async delete({ scope, id }) {
      const wrote = followerOf(scope)?.expectWrite()
      await send({ method: 'delete', scope, id })
      wrote?.({ id })
    },
    async purge(scope) {
      const wrote = followerOf(scope)?.expectWrite()
      await send({ method: 'purge', scope })
      wrote?.({})
    },
    async queryConversations(query) {
      const { scope, ...filters } = checkQuery(query)
      return send<ConversationSummary[]>({ method: 'query', scope, query: filters })
    },
    getStats: (scope = DEFAULT_SCOPE) => send({ method: 'stats', scope }),
    subscribe: listeners.subscribe,
    async close() {
      for (const follower of followers.values()) follower.stop()
      followers.clear()
    },
  }
}
