import { AgentError } from '../../core/error.ts'

const CACHE_NAME = 'frontoffice-models'

/** What every GGUF begins with. */
const MAGIC = 'GGUF'

export type OnProgress = (done: number, total: number) => void

const notAGguf = (name: string): AgentError =>
  new AgentError('unknown-model', `${name} is not a GGUF model. Choose a file whose name ends in .gguf.`)

const noSpace = (bytes: number, cause?: unknown): AgentError =>
  new AgentError(
    'storage-full',
    `There is not enough space to keep the model${bytes ? `, which takes ${Math.ceil(bytes / 1e6)} MB` : ''}. Free some, or leave private browsing.`,
    { cause },
  )

export async function checkGguf(file: Blob): Promise<Blob> {
  if ((await file.slice(0, MAGIC.length).text()) !== MAGIC) throw notAGguf((file as File).name ?? 'The file')
  return file
}

/** People copy the address of a file's page on huggingface.co, which is not that of the file. */
export const addressOf = (model: string | URL): string =>
  new URL(`${model}`.trim(), location.href).href.replace(
    /^(https:\/\/huggingface\.co\/[^/]+\/[^/]+)\/blob\//,
    '$1/resolve/',
  )

/** Counts the bytes as they pass, and stops at the first ones if they are not a model's. */
function watch(
  name: string,
  total: number,
  onProgress: OnProgress,
  fail: (error: AgentError) => never,
): TransformStream<Uint8Array, Uint8Array> {
  let done = 0
  return new TransformStream({
    transform(chunk, controller) {
      const head = String.fromCharCode(...chunk.subarray(0, Math.max(MAGIC.length - done, 0)))
      if (!MAGIC.startsWith(head, Math.min(done, MAGIC.length))) fail(notAGguf(name))
      done += chunk.length
      onProgress(done, total)
      controller.enqueue(chunk)
    },
    flush: () => void (done < MAGIC.length && fail(notAGguf(name))),
  })
}

async function fetchInto(cache: Cache, url: string, signal: AbortSignal, onProgress: OnProgress): Promise<void> {
  const { host, origin, pathname } = new URL(url)
  // A signed address holds a secret in its query.
  const name = origin + pathname
  let total = 0
  // The cache reports any failure of the stream that it reads as a network error.
  let refusal: AgentError | undefined
  const fail = (error: AgentError): never => {
    refusal = error
    throw error
  }
  try {
    onProgress(0, 0)
    const response = await fetch(url, { signal, cache: 'no-store' })
    if (!response.ok || !response.body)
      fail(
        new AgentError(
          response.status < 500 ? 'unknown-model' : 'network',
          `The model could not be downloaded: ${name} answered ${response.status}.`,
        ),
      )
    total = Number(response.headers.get('content-length'))
    await cache.put(url, new Response(response.body?.pipeThrough(watch(name, total, onProgress, fail))))
  } catch (cause) {
    signal.throwIfAborted()
    if (refusal) throw refusal
    if ((cause as Error)?.name === 'QuotaExceededError') throw noSpace(total, cause)
    throw new AgentError(
      'network',
      `The model could not be downloaded from ${host}. Check your connection, and try again.`,
      { cause },
    )
  }
}

function openCache(): Promise<Cache> {
  if (globalThis.isSecureContext) return caches.open(CACHE_NAME)
  throw new AgentError(
    'storage-unavailable',
    'A model can be kept only on a page that is served over https, or from localhost.',
  )
}

/** The model, from the browser's cache if it is there. Only a whole download is kept, and two tabs make one. */
export async function download(url: string, signal: AbortSignal, onProgress: OnProgress): Promise<Blob> {
  const cache = await openCache()
  return navigator.locks.request(`${CACHE_NAME} ${url}`, { signal }, async () => {
    if (!(await cache.match(url))) await fetchInto(cache, url, signal, onProgress)
    const kept = await cache.match(url)
    if (!kept) throw noSpace(0)
    return kept.blob()
  })
}

export async function deleteDownload(url: string): Promise<void> {
  await (await openCache()).delete(url)
}
