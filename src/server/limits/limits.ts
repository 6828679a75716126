import type { AgentError } from '../../core/error.ts'
import type { ModelRequest } from '../../core/model/adapter.ts'
import { HttpError } from '../errors.ts'
import { createCounter } from './counter.ts'
import { createDailyTokens, type SettleTokens } from './daily-tokens.ts'
import type { LimitSettings } from './options.ts'
import { measureRequest } from './request-size.ts'
import { createSharedRedis, type RedisScripts } from './shared-redis.ts'
import { createSlots, type TakeSlot } from './slots.ts'
import { createStorageQuota, type LimitMemory } from './storage-quota.ts'

export type CallKind = 'requests' | 'memoryCalls' | 'toolCalls'

/** Each of these throws an `HttpError` at a user who is over its limit. */
export interface Limits {
  countCall(kind: CallKind, user: string): Promise<void>
  takeStream: TakeSlot
  takeSubscription: TakeSlot
  /** Checks the length of a request to a model, and reserves its tokens. */
  admitRequest(user: string, request: ModelRequest): Promise<SettleTokens>
  limitMemory: LimitMemory
}

const TOO_MANY_REPLIES = 'You have too many replies under way. Wait for one to finish, then try again.'
const TOO_MANY_TABS = 'You have too many tabs open. Close some to see changes as they happen.'

export function createLimits(settings: LimitSettings, report: (error: AgentError) => void): Limits {
  const { windowMs, keyPrefix, requestChars } = settings
  const redis = settings.redis && createSharedRedis(settings.redis as RedisScripts, keyPrefix, report)
  const reserveTokens = createDailyTokens(settings.tokensPerDay, redis)
  const calls = {
    requests: createCounter('requests', windowMs, redis),
    memoryCalls: createCounter('memoryCalls', windowMs, redis),
    toolCalls: createCounter('toolCalls', windowMs, redis),
  }

  return {
    async countCall(kind, user) {
      if (settings[kind] === Infinity) return
      const { total, msLeft } = await calls[kind].add(user, 1)
      if (total <= settings[kind]) return
      throw new HttpError(429, 'rate-limit', `Too many requests. Try again in ${Math.ceil(msLeft / 1000)} s.`, {
        retryAfterMs: msLeft,
      })
    },
    takeStream: createSlots('streams', settings.streams, redis, TOO_MANY_REPLIES),
    takeSubscription: createSlots('subscriptions', settings.subscriptions, redis, TOO_MANY_TABS),
    async admitRequest(user, request) {
      const { chars, tokens } = measureRequest(request)
      if (chars <= requestChars) return reserveTokens(user, tokens)
      // On this code the page's loop trims the request and sends it again.
      const message = `This is more than the ${requestChars.toLocaleString('en')} characters that can be sent at once. Send less, or start a new conversation.`
      throw new HttpError(413, 'context-too-long', message)
    },
    limitMemory: createStorageQuota(settings, redis, report),
  }
}
