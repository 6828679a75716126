import { toAgentError } from '../error.ts'
import type { MaybePromise } from '../waiting.ts'
import type { Memory } from './memory.ts'
import type { SavingOptions } from './sync.ts'
import type { Saver } from './take-turns.ts'

export interface Saving extends Omit<Saver, 'opened'> {
  /** Starts loading, the first time. It never rejects: a failure is the store's `saveError`. */
  load(): Promise<void>
}

/** Saving, with its code fetched at the first load, so that a page that saves nothing never pays for it. */
export function createSaving(options: Omit<SavingOptions, 'memory'>, source: () => MaybePromise<Memory>): Saving {
  const { store } = options
  let saver: Saver | undefined
  let loading: Promise<void> | undefined

  async function start(): Promise<void> {
    try {
      const [{ startSaver }, memory] = await Promise.all([import('./take-turns.ts'), source()])
      saver = startSaver({ ...options, memory })
      await saver.opened
    } catch (thrown) {
      loading = undefined
      store.set({ saveError: toAgentError(thrown, 'storage-unavailable') })
    }
    store.set({ isLoaded: true })
  }

  function load(): Promise<void> {
    loading ??= start()
    return loading
  }

  return {
    load,
    flush: () => (saver ? saver.flush() : Promise.resolve(loading)),
    async claim(signal) {
      await load()
      signal.throwIfAborted()
      await saver?.claim(signal)
    },
    release: () => saver?.release(),
    isRunner: () => !!saver?.isRunner(),
    async close() {
      await loading
      await saver?.close()
      saver = loading = undefined
    },
  }
}
