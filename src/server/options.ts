import type { AgentError } from '../core/error.ts'
import type { Memory } from '../core/memory/memory.ts'
import type { Adapter } from '../core/model/adapter.ts'
import { assertOption, checkOptions, type OptionRules } from '../core/options.ts'
import { createLimits, type Limits } from './limits/limits.ts'
import { type RateLimitOptions, resolveLimits } from './limits/options.ts'
import { createPinned, type Pinned } from './pinned/pin-request.ts'
import type { PinnedBot, PinnedOffice } from './pinned/setups.ts'
import { localRunRecords, type RedisCommands, type RunRecords, redisRunRecords } from './tools/run-records.ts'
import { checkServerTools, type ServerToolsOption } from './tools/server-tool.ts'
import type { UsageReport } from './usage-report.ts'

type UserId = string | number | null | undefined | false

export interface ProxyHandlerOptions {
  /** Answers requests that name no model. Its `maxTokens` is the token cap. */
  adapter: Adapter
  /** Returns the id of the request's user, or nothing for a 401. It must leave the body unread. */
  authorize(request: Request): UserId | Promise<UserId>
  /** The names that a request may ask for, each with its adapter. Default: none. */
  models?: Record<string, Adapter>
  /** Goes before the client's system prompt. Default: none. */
  instructions?: string | ((user: string, request: Request) => string | Promise<string>)
  /** Tools that run here, or a function that gives those which a user may call. Pages learn of them by themselves. */
  tools?: ServerToolsOption
  /** With either of these, only their prompts and tools, and `tools`, reach the model, whatever a page sends. */
  bot?: PinnedBot
  office?: PinnedOffice
  /** Where `proxyMemory` keeps conversations. Default: none, and its calls are refused. */
  memory?: Memory
  /** What one user may cost. `false` turns every limit off. */
  rateLimit?: RateLimitOptions | false
  /** Other origins whose pages may call, such as `'https://app.example.com'`. Default: none. */
  allowedOrigins?: string[]
  /** Default 20 MB. */
  maxBodyBytes?: number
  /** Ends a reply as cut off once its text, reasoning and tool calls pass this many characters. Default 500,000. */
  maxReplyChars?: number
  /** Milliseconds between keep-alives. Default 5,000, as Bun closes a connection that is idle for 10 s. */
  keepAliveMs?: number
  /** Milliseconds in which the model sends nothing, or the client reads nothing, that end a reply. Default 600,000. */
  stallMs?: number
  /** Called once for each request that went to a model, however it ended. */
  onUsage?(report: UsageReport): unknown
  /** For a host that freezes a function when its client leaves, such as `waitUntil` of `@vercel/functions`. */
  waitUntil?(work: Promise<unknown>): unknown
  /** Gets failures in full, of which the client is told little more than the code. Default: logs the message. */
  onError?(error: AgentError): unknown
}

type Defaulted = 'maxBodyBytes' | 'maxReplyChars' | 'keepAliveMs' | 'stallMs' | 'models'

/** The options with their defaults. `report` calls `onError`, and never throws. */
export type Settings = ProxyHandlerOptions &
  Required<Pick<ProxyHandlerOptions, Defaulted>> & {
    report(error: AgentError): void
    pinned?: Pinned
    runRecords: RunRecords
    limits: Limits
  }

/** An authorized request, whose body is parsed but not yet validated. */
export interface Call {
  request: Request
  user: string
  body: unknown
  /** The CORS headers for the response. */
  cors: Record<string, string>
}

const log = (error: AgentError): void => console.error(`frontoffice proxy: ${error.code}: ${error.message}`)

const WHERE = 'createProxyHandler'
const RULES: OptionRules<ProxyHandlerOptions> = {
  adapter: 'adapter',
  authorize: 'function',
  models: 'any',
  instructions: 'any',
  tools: 'any',
  bot: 'any',
  office: 'any',
  memory: 'memory',
  rateLimit: 'any',
  allowedOrigins: 'array',
  maxBodyBytes: 'positive',
  maxReplyChars: 'positive',
  keepAliveMs: 'timeout',
  stallMs: 'positive',
  onUsage: 'function',
  waitUntil: 'function',
  onError: 'function',
}

export function resolveOptions(options: ProxyHandlerOptions): Settings {
  assertOption(!('maxTokens' in Object(options)), WHERE, 'give "maxTokens" to the adapter, and to each one in models.')
  checkOptions(WHERE, options, RULES)
  const { models = {}, instructions = '', authorize, onError = log } = options
  const { maxBodyBytes = 20 * 2 ** 20, maxReplyChars = 500_000, keepAliveMs = 5000, stallMs = 600_000 } = options
  assertOption(authorize, WHERE, `pass "authorize", a function that returns the user's id.`)
  const hasInstructions = typeof instructions === 'string' || typeof instructions === 'function'
  assertOption(hasInstructions, WHERE, '"instructions" must be text, or a function that gives it.')
  for (const [name, adapter] of Object.entries(models))
    checkOptions(`${WHERE}'s model "${name}"`, { adapter }, { adapter: 'adapter' })
  async function report(error: AgentError): Promise<void> {
    try {
      await onError(error)
    } catch {
      log(error)
    }
  }
  const pinned = createPinned(options, report)
  if (options.tools && typeof options.tools !== 'function') checkServerTools(options.tools, pinned?.toolNames ?? [])
  const limitSettings = resolveLimits(options.rateLimit)
  const limits = createLimits(limitSettings, report)
  const { redis, keyPrefix } = limitSettings
  const runRecords = redis ? redisRunRecords(redis as unknown as RedisCommands, keyPrefix) : localRunRecords()
  return { ...options, maxBodyBytes, maxReplyChars, keepAliveMs, stallMs, models, report, pinned, runRecords, limits }
}
