import type { JsonSink } from './loose-json.ts'

/** Opens a call, and returns what its arguments are written to. */
export type OpenCall = (name: string) => (json: string) => void

const ARGUMENT_KEY = /^"(options|arguments|args|parameters|params|input)":$/

/** Enough for the name, or for the key of the arguments. */
const MAX_MEMBER = 100

function parse(json: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(json)
  } catch {}
}

/** Reads `{ "name": …, "options": … }`. When the name comes first, the arguments are passed on as they arrive. */
export function envelopeReader(open: OpenCall): { sink: JsonSink; end(): void } {
  let whole = ''
  let member = ''
  let name: string | undefined
  let write: ((json: string) => void) | undefined
  let isInArguments = false

  function sink(json: string, depth: number): void {
    if (!write && depth === 1 && json === '{' && name && ARGUMENT_KEY.test(member)) {
      write = open(name)
      isInArguments = true
    } else if (write && isInArguments && depth <= 1) {
      isInArguments = false
      write(json)
    }
    if (isInArguments) write?.(json)
    if (write) return
    whole += json
    if (depth !== 1) return
    if (json === ',') name ??= /^"name":"([^"]+)"$/.exec(member)?.[1]
    member = json === ',' ? '' : (member + json).slice(0, MAX_MEMBER)
  }

  function end(): void {
    if (write) return
    const { name: named, ...rest } = parse(whole) ?? {}
    if (typeof named !== 'string' || !named) {
      open(/"name":"([^"]+)"/.exec(whole)?.[1] ?? 'callback')(whole)
      return
    }
    // The arguments may also be JSON in a string, or stand beside the name.
    const key = Object.keys(rest).find((key) => ARGUMENT_KEY.test(`"${key}":`))
    const input = key ? (rest[key] ?? {}) : rest
    open(named)(typeof input === 'string' ? input || '{}' : JSON.stringify(input))
  }

  return { sink, end }
}
