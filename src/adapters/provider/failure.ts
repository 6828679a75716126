import { AgentError, type AgentErrorCode, messageOf } from '../../core/error.ts'
import { NO_IMAGES, TOO_MANY_IMAGES } from './images.ts'

/** An error in the provider's own words, which may quote the key. Apps only see what `explain` makes of it. */
export class Failure extends Error {
  readonly code: AgentErrorCode
  /** The server's whole error body, to match patterns against. */
  readonly detail: string
  readonly status?: number
  readonly retryAfterMs?: number

  constructor(code: AgentErrorCode, message: string, detail = '', status?: number, retryAfterMs?: number) {
    super(message)
    this.code = code
    this.detail = detail
    this.status = status
    this.retryAfterMs = retryAfterMs
  }
}

/** The server could not parse what the model wrote. Groq calls this a bad request, but a second try usually works. */
export const MALFORMED_OUTPUT =
  /(tool_use|json_validate|output_parse)_failed|malformed_(function_call|tool_use|model_output)/i

const TOO_LONG = [
  /context[_ ](length|window)[_ ]exceed/,
  /maximum (context|prompt|allowed input) length/,
  /(prompt|input) (is )?too long/,
  /prompt exceeds max/,
  /exceeds? (the )?(available )?context/,
  /(greater|longer) than the (model's )?context length/,
  /(input|prompt) token count.{0,30} exceeds/,
  /exceeded model token limit/,
  /range of input length/,
  /reduce the length of/,
  /configured context size/,
]

const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i')

/** Providers disagree on statuses, and errors inside a stream have none, so the text counts too. First match wins. */
const ERROR_PATTERNS: [AgentErrorCode, statuses: number[], words?: RegExp][] = [
  // First, because such an error quotes the model's output, which may hold any words.
  ['provider-error', [], MALFORMED_OUTPUT],
  // Groq and OpenAI label a request that alone exceeds a minute's tokens as a rate limit, but waiting cannot help.
  ['context-too-long', [413], /request too large/i],
  ['out-of-credit', [402], /insufficient[_ ](quota|balance|credit)|credit balance|credits are depleted|billing_/i],
  ['bad-key', [401], /authentication_error|api_key_invalid|(invalid|incorrect)[_ ]api[_ ]key|api key (not val|exp)/i],
  // AWS and Google Cloud sign requests with credentials in place of a key.
  ['bad-key', [], /security token|signature we calculated|AWS credential|default credentials|invalid_grant/i],
  [
    'rate-limit',
    [429],
    /rate_limit_(error|exceeded)|resource_exhausted|throttlingException|too many (requests|tokens), please wait/i,
  ],
  ['context-too-long', [], anyOf(TOO_LONG)],
  // llama.cpp and Ollama refuse images with status 500.
  ['bad-request', [], anyOf([NO_IMAGES, TOO_MANY_IMAGES])],
  // llama.cpp reports a chat template's objection with status 500.
  ['bad-request', [], /roles must alternate/i],
  // Bedrock refuses a cache point with status 403.
  ['bad-request', [], /allow prompt caching/],
  [
    'unknown-model',
    [],
    /model_not_found|(invalid|unknown|not a valid) model|"model: |\bmodels?\b[^,]{0,120}(not found|not exist|decommissioned)|no endpoints found for|model identifier is invalid|DeploymentNotFound/i,
  ],
  ['forbidden', [403], /permission_error/],
]

/** A timeout, a lock, and Bedrock's status for a model that failed: none is the request's fault. */
const PASSING_STATUSES = [408, 409, 424]

interface ErrorBody {
  error?: ErrorBody | string
  message?: unknown
  detail?: unknown
  code?: unknown
  metadata?: { raw?: unknown }
}

function parse(text: string): ErrorBody {
  try {
    const body: ErrorBody = [JSON.parse(text)].flat()[0] ?? {}
    return typeof body.error === 'string' ? { message: body.error } : (body.error ?? body)
  } catch {
    return { message: text.trimStart().startsWith('<') ? 'a web page' : text }
  }
}

function waitOf(detail: string, headers?: Headers): number | undefined {
  const header = headers?.get('retry-after') ?? ''
  const [, amount, unit] = /(?:"retryDelay": ?"|(?:try again|retry) in )([\d.]+) ?(ms|s)/i.exec(detail) ?? []
  return [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    header ? Number(header) * 1000 : Number.NaN,
    Math.max(0, Date.parse(header) - Date.now()),
    Number(amount) * (unit === 's' ? 1000 : 1),
  ].find((ms) => ms >= 0)
}

/** Classifies an error body, from a failed `response` or from an event inside a stream. */
export function failureOf(body: string, response?: Pick<Response, 'status' | 'headers'>): Failure {
  const error = parse(body)
  const detail = body.slice(0, 10_000)
  const status = response?.status ?? (typeof error.code === 'number' ? error.code : undefined)
  const isClientError = status
    ? status >= 400 && status < 500 && !PASSING_STATUSES.includes(status)
    : /invalid_/.test(detail)
  const code =
    ERROR_PATTERNS.find(([, statuses, words]) => statuses.includes(status ?? 0) || words?.test(detail))?.[0] ??
    (isClientError ? 'bad-request' : 'provider-error')
  // OpenRouter puts the upstream provider's message in `metadata.raw`.
  const words = [error.message ?? error.detail ?? body, error.metadata?.raw ?? []].flat()
  const message = words.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join(' ')
  return new Failure(code, message, detail, status, waitOf(detail, response?.headers))
}

/** `fetch` says only that it failed, and keeps the reason in its error's cause. */
export function networkFailureOf(thrown: unknown): Failure {
  const cause = (thrown as Error | undefined)?.cause
  return cause instanceof Error ? networkFailureOf(cause) : new Failure('network', messageOf(thrown))
}

export type Advice = Partial<Record<AgentErrorCode, string>>

const ADVICE: Advice = {
  'bad-key': 'The key was refused. Check apiKey.',
  'out-of-credit': 'The account is out of credit. Top it up, or raise its limit.',
  'rate-limit': 'The rate limit was reached. Wait, then try again.',
  'context-too-long': 'The conversation is too long for the model. Shorten it, or choose a model with more room.',
  'unknown-model': 'The model is unknown, or closed to this key. Check its name.',
  forbidden: 'Access was refused. Check what the key is allowed to use.',
  'bad-request': 'The request was refused. Check baseUrl, the model and its options.',
  network: 'The server could not be reached. Check the connection and baseUrl, and in a browser that CORS allows it.',
  stalled: 'The server stopped answering. Try again, or raise stallMs.',
  'incomplete-stream': 'The reply ended early. Try again.',
  'provider-error': 'The server failed. Try again.',
}

/** Makes the error that an app sees: what to do, then what the provider said, with no key in either. */
export function explain(
  failure: Failure,
  who: string,
  secrets: string[],
  advice?: Advice,
  wasRetried?: boolean,
): AgentError {
  const { code, status, retryAfterMs } = failure
  const said = secrets
    // A placeholder key such as "x" is no secret, and hiding it would garble the message.
    .filter((secret) => secret.length >= 8)
    .reduce((text, secret) => text.replaceAll(secret, '[key]'), failure.message)
    .replace(/\b(sk-|AIza)[\w*-]{8,}/g, '[key]')
    // An AI SDK model keeps its key to itself, so whatever looks like one is hidden too.
    .replace(/[\w+/=-]{20,}/g, (word) => (code === 'bad-key' && /\d/.test(word) ? '[key]' : word))
    .slice(0, 600)
  const quote = [status, said].filter(Boolean).join(': ')
  const cause = Object.assign(new Error(said), { status })
  const message = `${who}: ${advice?.[code] ?? ADVICE[code]}${quote && ` (${quote})`}`
  return new AgentError(code, message, { cause, retryAfterMs, wasRetried })
}
