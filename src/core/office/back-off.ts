import { sleep } from '../abortable.ts'
import type { AgentError } from '../error.ts'
import type { Adapter } from '../model/adapter.ts'

const MAX_RETRIES = 4
const FIRST_WAIT_MS = 500
const MAX_WAIT_MS = 60_000

/** Waits out rate limits. Agents that meet one together each wait a different time, or they would meet the next together too. */
export const withBackOff = (adapter: Adapter): Adapter => ({
  async *stream(request, options) {
    for (let retries = 0; ; retries++) {
      let hasBegun = false
      try {
        for await (const event of adapter.stream(request, options)) {
          hasBegun = true
          yield event
        }
        return
      } catch (thrown) {
        const usualMs = FIRST_WAIT_MS * 2 ** retries
        const { code, retryAfterMs = usualMs } = Object(thrown) as AgentError
        if (code !== 'rate-limit' || hasBegun || retries === MAX_RETRIES || retryAfterMs > MAX_WAIT_MS) throw thrown
        await sleep(retryAfterMs + Math.random() * Math.max(retryAfterMs, usualMs), options.signal)
      }
    }
  },
})
