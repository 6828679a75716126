import PQueue from 'p-queue'
import { unlessAborted, until } from '../../core/abortable.ts'
import { AgentError } from '../../core/error.ts'
import { forApps, type ReadonlyStore } from '../../core/loop/conversation-state.ts'
import type { Adapter, ModelEvent, ModelProgress, ModelRequest } from '../../core/model/adapter.ts'
import { guided } from '../guided/guided.ts'
import { complete } from './complete.ts'
import { createLoader, type LocalModelState } from './loader.ts'
import { checkLocalOptions, type LocalModelOptions } from './options.ts'

export interface LocalModel extends Adapter {
  /** Downloads and starts the model ahead of the first message, which would otherwise do so. */
  load(): Promise<void>
  /** Cancels a download, or frees the model's memory. The next request loads it again. */
  unload(): Promise<void>
  /** Also removes the model from the browser's cache. */
  deleteDownload(): Promise<void>
  readonly store: ReadonlyStore<LocalModelState>
}

/** A model that runs in this tab, with no key and no server. Nothing is fetched until `load` or the first request. */
export function localModel(options: LocalModelOptions = {}): LocalModel {
  checkLocalOptions(options)
  const { store, load, unload, deleteDownload } = createLoader(options)
  // Requests that run side by side share one context and one processor, so each would only wait longer.
  const queue = new PQueue({ concurrency: 1 })

  async function* whileLoading(loading: Promise<unknown>, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const settled = new AbortController()
    const stop = (): void => settled.abort()
    loading.then(stop, stop)
    for (let shown: ModelProgress | undefined; !settled.signal.aborted && !signal.aborted; ) {
      shown = await until(store, ({ progress }) => (progress === shown ? undefined : progress), settled.signal).catch(
        () => undefined,
      )
      if (shown) yield { type: 'progress', ...shown }
    }
  }

  async function* stream(request: ModelRequest, { signal }: { signal: AbortSignal }): AsyncGenerator<ModelEvent> {
    const done = new AbortController()
    const over = AbortSignal.any([signal, done.signal])
    const unsubscribe = store.subscribe(({ isReady }, before) => {
      if (before.isReady && !isReady)
        done.abort(new AgentError('stopped', 'The model was unloaded. Retry to load it again.'))
    })
    try {
      const loading = load(over)
      yield* whileLoading(loading, over)
      const wllama = await loading
      const turn = new Promise<void>(
        (begin) => void queue.add(() => unlessAborted(new Promise(() => begin()), over).catch(() => {})),
      )
      await unlessAborted(turn, over)
      const events = complete(wllama, request, options, over)
      // A worker that was ended answers nothing, so each step is raced against the signal.
      for (
        let next = await unlessAborted(events.next(), over);
        !next.done;
        next = await unlessAborted(events.next(), over)
      )
        yield next.value
    } finally {
      unsubscribe()
      done.abort()
    }
  }

  const model: LocalModel = { stream, unload, deleteDownload, store: forApps(store), load: () => load().then(() => {}) }
  return options.guided === false ? model : guided(model, { phrases: options.phrases, canSeeImages: false })
}
