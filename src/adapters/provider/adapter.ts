import { messageOf } from '../../core/error.ts'
import type { Adapter, ModelEvent, ModelRequest } from '../../core/model/adapter.ts'
import { type RetryPolicy, waitToRetry } from '../../core/model/retry.ts'
import { explain, Failure, MALFORMED_OUTPUT } from './failure.ts'
import { findFallback, writeBody } from './fallbacks.ts'
import { logRequest } from './log.ts'
import { createModelLimits } from './model-limits.ts'
import {
  checkEffort,
  checkModel,
  type ProviderOptions,
  type ReasoningEffort,
  type RequestLog,
  secretsOf,
} from './options.ts'
import type { RequestFormat, Settings } from './spec.ts'

export interface ProviderAdapter extends Adapter {
  getModel(): string
  /** Takes effect at the next request. */
  setModel(model: string): void
  /** Takes effect at the next request. `undefined` leaves the effort to the model. */
  setReasoningEffort(effort: ReasoningEffort | undefined): void
}

/** Sends a body once, and yields the reply in batches. It ends with `finish`, or throws a `Failure`. */
export type Attempt<Body> = (body: Body, settings: Settings, signal: AbortSignal) => AsyncIterable<ModelEvent[]>

const RETRIES: Omit<RetryPolicy, 'maxRetries'> = {
  codes: ['rate-limit', 'network', 'provider-error', 'incomplete-stream'],
  longestWaitMs: 20_000,
}

/** Adds what all providers share, however they are reached: retries, fallbacks, errors and the log. */
export function createAdapter<Body>(
  options: ProviderOptions,
  format: RequestFormat<Body>,
  attempt: Attempt<Body>,
): ProviderAdapter {
  const { name } = format
  const { maxTokens, maxRetries = 2 } = options
  const limits = createModelLimits(format, options)
  let ownModel = checkModel(name, options.model)
  let effort = checkEffort(name, options.reasoningEffort)

  async function* stream(request: ModelRequest, { signal }: { signal: AbortSignal }): AsyncGenerator<ModelEvent> {
    const model = request.model || ownModel
    const started = Date.now()
    const log = (outcome: Pick<RequestLog, 'usage' | 'error'>): Promise<void> =>
      logRequest(options.log, { provider: name, model, ms: Date.now() - started, ...outcome })
    const temperature = options.temperature ?? request.temperature
    const source = `${name}:${model}`
    const asked: Settings = { model, source, dropped: new Set(), maxTokens, temperature, reasoningEffort: effort }
    let settings = limits.apply(asked)

    for (let retries = 0; ; ) {
      const batches = attempt(writeBody(format, request, settings), settings, signal)
      let hasBegun = false
      let hasAnswered = false
      try {
        for await (const events of batches) {
          if (!hasBegun) limits.learn(asked, settings)
          hasBegun = true
          for (const event of events) {
            signal.throwIfAborted()
            hasAnswered ||= event.type !== 'reasoning'
            if (event.type === 'finish') log({ usage: event.usage })
            yield event
          }
        }
        return
      } catch (thrown) {
        signal.throwIfAborted()
        const failure = thrown instanceof Failure ? thrown : new Failure('provider-error', messageOf(thrown))
        // A malformed call is reported after the reasoning that led to it, and more reasoning repeats no answer.
        const mayRetry = !hasBegun || (!hasAnswered && MALFORMED_OUTPUT.test(failure.detail))
        if (mayRetry && (yield* waitToRetry(failure, retries, { ...RETRIES, maxRetries }, signal))) {
          retries++
          continue
        }
        const fallback = !hasBegun && findFallback(format, failure, request, settings)
        if (fallback) settings = fallback
        else {
          const error = explain(failure, `${name} (${model})`, secretsOf(options), format.advice, retries > 0)
          log({ error })
          throw error
        }
      }
    }
  }

  return {
    stream,
    getModel: () => ownModel,
    setModel(model: string): void {
      ownModel = checkModel(name, model)
    },
    setReasoningEffort(next: ReasoningEffort | undefined): void {
      effort = checkEffort(name, next)
    },
  }
}
