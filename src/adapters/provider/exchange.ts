import { createParser } from 'eventsource-parser'
import { unlessAborted } from '../../core/abortable.ts'
import { messageOf } from '../../core/error.ts'
import { Failure, failureOf } from './failure.ts'

/** Makes the request through the `fetch` it is given. */
export type Send = (fetch: typeof globalThis.fetch, signal: AbortSignal) => Promise<Response>

/** In characters. The largest real events repeat the whole reply and the tools, in a megabyte or so. */
const MAX_EVENT = 32_000_000
const MAX_STRAY_BODY = 10_000

function reasonOf(thrown: unknown): string {
  const cause = (thrown as Error | undefined)?.cause
  return cause instanceof Error ? reasonOf(cause) : messageOf(thrown)
}

/** One try at a request. Yields the `data` of its server-sent events, in the batches in which they arrive. */
export async function* exchange(
  send: Send,
  signal: AbortSignal,
  { fetch: transport = fetch, stallMs }: { fetch?: typeof fetch; stallMs: number },
): AsyncGenerator<string[]> {
  const connection = new AbortController()
  const hangUp = (): void => connection.abort()
  let stall: Failure | undefined
  const watch = <Value>(step: Promise<Value>): Promise<Value> => {
    const giveUp = (): void => {
      stall = new Failure('stalled', `nothing for ${stallMs} ms`)
      hangUp()
    }
    const timer = setTimeout(giveUp, Math.min(stallMs, 2 ** 31 - 1))
    return unlessAborted(step, connection.signal).finally(() => clearTimeout(timer))
  }

  // The SDKs wrap what `fetch` throws, and discard error bodies that are not shaped like their own.
  let refusal: Failure | undefined
  const checkedFetch: typeof fetch = async (url, init) => {
    refusal = undefined
    const response = await transport(url, init)
    if (response.ok) return response
    refusal = failureOf(await response.text(), response)
    throw refusal
  }

  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  signal.addEventListener('abort', hangUp)
  try {
    signal.throwIfAborted()
    reader = (await watch(send(checkedFetch, connection.signal))).body?.getReader()
    const batch: string[] = []
    const parser = createParser({
      maxBufferSize: MAX_EVENT,
      onEvent: ({ data }) => data && batch.push(data),
      onError: (error) => {
        if (error.type === 'max-buffer-size-exceeded') throw new Failure('provider-error', error.message)
      },
    })
    const decoder = new TextDecoder()
    let strayBody: string | undefined = ''
    while (reader) {
      const { done, value } = await watch(reader.read())
      // Some servers leave out the blank line that ends their last event.
      const text = done ? '\n\n' : decoder.decode(value, { stream: true })
      parser.feed(text)
      if (batch.length) {
        strayBody = undefined
        yield batch.splice(0)
      } else if (strayBody !== undefined && strayBody.length < MAX_STRAY_BODY) strayBody += text
      if (done) break
    }
    if (strayBody && /^\s*[[{<]/.test(strayBody)) {
      throw /"error" ?:/.test(strayBody)
        ? failureOf(strayBody)
        : new Failure('bad-request', 'no event stream came back')
    }
  } catch (thrown) {
    signal.throwIfAborted()
    if (thrown instanceof Failure) throw thrown
    throw stall ?? (reader ? undefined : refusal) ?? new Failure('network', reasonOf(thrown))
  } finally {
    signal.removeEventListener('abort', hangUp)
    reader?.cancel().catch(() => {})
    hangUp()
  }
}
