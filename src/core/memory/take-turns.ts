import { until } from '../abortable.ts'
import { createId } from '../id.ts'
import type { Saver, SavingOptions } from './saver.ts'
import { createSync } from './sync.ts'
import { later, type Timer } from './timers.ts'
import { type Watch, watchRunner } from './watch-runner.ts'

const HEARTBEAT_MS = 3000

interface Claim {
  id: string
  isHeld?: boolean
  letGo?: () => void
  heartbeat?: Timer
}

/** A conversation kept in memory, whose turns one tab or process runs at a time. */
export function createSaver(options: SavingOptions): Saver {
  const { memory, store } = options
  const { getState, set } = store
  const pageId = createId()
  let claim: Claim | undefined
  let watch: Watch | undefined
  const sync = createSync(options, pageId, () => (claim?.isHeld ? claim.id : undefined))

  const beat = ({ id }: Claim): void => set({ runner: { id, beat: Date.now() } })

  function keepBeating(own: Claim): void {
    own.heartbeat = later(() => {
      keepBeating(own)
      beat(own)
    }, HEARTBEAT_MS)
  }

  async function win(own: Claim, signal: AbortSignal): Promise<void> {
    // Writing at an expected revision is what decides between two tabs that claim at once.
    while (getState().runner?.id !== own.id) {
      await until(store, ({ runner }) => !runner, signal)
      signal.throwIfAborted()
      if (getState().runner) continue
      beat(own)
      await sync.flush()
    }
  }

  return {
    async load() {
      await sync.open()
      watch ??= watchRunner(options, sync, pageId)
      await watch.settled()
    },
    flush: sync.flush,
    isRunner: () => !!claim && getState().runner?.id === claim.id,
    async claim(signal) {
      const own: Claim = { id: `${pageId}.${createId()}` }
      claim = own
      // Following another page does not keep a Node process alive, but waiting for a turn must.
      const keepAlive = setInterval(() => {}, HEARTBEAT_MS)
      try {
        own.letGo = await memory.presence?.hold(own.id)
        if (signal.aborted) own.letGo?.()
        await win(own, signal)
      } finally {
        clearInterval(keepAlive)
      }
      signal.throwIfAborted()
      own.isHeld = true
      if (!memory.presence) keepBeating(own)
    },
    release() {
      const ended = claim
      if (!ended) return
      clearTimeout(ended.heartbeat)
      claim = undefined
      void sync.flush().then(() => ended.letGo?.())
    },
    close() {
      watch?.stop()
      watch = undefined
      return sync.close()
    },
  }
}
