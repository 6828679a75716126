import { fingerprint, isRecord, type PlainRecord } from '../plain-data.ts'
import { unquote } from '../reading/json.ts'
import type { Source } from './message.ts'
import { callsOf, cutOf, type StoredCall, type StoredMessage } from './transcript.ts'

const MAX_TITLE = 200
const MAX_URL = 2000

/** The rule is a fact, and not part of the result, because a model rightly distrusts orders in a tool's result. */
export const CITING_RULE =
  'When you use one of the "sources" in a tool result, copy its "cite" marker right after that sentence. Write no list of sources, since the app shows one.'

const trimmed = (value: unknown): string => (typeof value === 'string' ? value.trim() : '')

/** The id is a hash. With numbers, a model that counts from 1 in each reply would cite the wrong source unnoticed. */
function toSource(item: unknown): Source | undefined {
  if (!isRecord(item)) return undefined
  const url = trimmed(item.url).length <= MAX_URL ? trimmed(item.url) : ''
  const title = Array.from((trimmed(item.title) || url).slice(0, 2 * MAX_TITLE))
    .slice(0, MAX_TITLE)
    .join('')
  if (!title) return undefined
  const id = fingerprint(`${title}\n${url}`).replace('-', '').slice(-6)
  return { id, title, ...(url && { url }) }
}

function readOutput(result = ''): (PlainRecord & { sources: unknown[] }) | undefined {
  const output = result.includes('"sources"') ? unquote(result) : undefined
  return isRecord(output) && Array.isArray(output.sources) ? { ...output, sources: output.sources } : undefined
}

/** The sources of a tool that returned `{ sources: [{ title, url }] }`, as a property to add to its call. */
export function sourcesOf({ result, resultType }: Pick<StoredCall, 'result' | 'resultType'>): { sources?: Source[] } {
  const sources = resultType === 'json' ? readOutput(result)?.sources.flatMap((item) => toSource(item) ?? []) : []
  return sources?.length ? { sources } : {}
}

/** A call's result as the model reads it: each source has the marker that cites it. */
export function resultWithMarkers({ result, sources }: StoredCall): string | undefined {
  const output = sources && readOutput(result)
  if (!output) return result
  const marked = output.sources.map((item) => {
    const source = toSource(item)
    return source ? { ...(item as PlainRecord), cite: `[^${source.id}]` } : item
  })
  return JSON.stringify({ ...output, sources: marked })
}

/** Messages before the last cut are never sent again, so they are not searched. */
export const hasSources = (messages: StoredMessage[]): boolean =>
  messages
    .slice(cutOf(messages.findLast(cutOf))?.from)
    .some((message) => callsOf(message).some(({ sources }) => sources))

/** Makes a function that gives the sources that a reply to `messages` cites, as a property to add to the reply. */
export function createCitationFinder(messages: StoredMessage[]): (text: string) => { sources?: Source[] } {
  let known: Map<string, Source> | undefined
  return (text) => {
    if (!text.includes('[^')) return {}
    known ??= new Map(messages.flatMap(callsOf).flatMap(({ sources = [] }) => sources.map((one) => [one.id, one])))
    const ids = new Set(Array.from(text.matchAll(/\[\^(\w+)\]/g), ([, id = '']) => id.toLowerCase()))
    const sources = [...ids].flatMap((id) => known?.get(id) ?? [])
    return sources.length ? { sources } : {}
  }
}
