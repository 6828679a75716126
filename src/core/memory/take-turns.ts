import { createId } from '../id.ts'
import { recover } from '../loop/wind-down.ts'
import { until } from '../waiting.ts'
import { later, type SavingOptions, startSync } from './sync.ts'

const HEARTBEAT_MS = 3000
/** A runner that is silent for this long is taken for dead. If it is not, its next write conflicts and it stops. */
const LEASE_MS = 10_000
/** A heartbeat this old is dead whatever the difference between two machines' clocks. */
const ANCIENT_MS = 120_000
const POLL_MS = 1000

/** A conversation kept in memory, whose turns one tab or process runs at a time. */
export interface Saver {
  /** Resolves once the conversation has been read, or has failed to be. */
  opened: Promise<void>
  flush(): Promise<void>
  /** Resolves when this page may run a turn. If memory is failing, it may at once. */
  claim(signal: AbortSignal): Promise<void>
  /** Lets go once the changes made in this tick, which must clear `runner`, are saved. */
  release(): void
  isRunner(): boolean
  close(): Promise<void>
}

export function startSaver(options: SavingOptions): Saver {
  const { memory, store } = options
  const { getState, set } = store
  let claim: { id: string; isHeld?: boolean; letGo?: () => void; heartbeat?: ReturnType<typeof setTimeout> } | undefined
  let watch: { id: string; beat: number; since: number; ended?: Promise<void> } | undefined
  let poll: ReturnType<typeof setTimeout> | undefined
  let isClosed = false
  const sync = startSync(options, () => (claim?.isHeld ? claim.id : undefined))

  /** Reads once more, since a runner that ended well wrote its last before it let go. */
  async function mourn(isStillDead: () => boolean): Promise<void> {
    if (isClosed) return
    await sync.flush(true)
    if (isClosed || !isStillDead()) return
    set(recover(getState()))
    await sync.flush()
  }

  function watchRunner(): void {
    const { runner } = getState()
    if (!runner || runner.id === claim?.id) {
      clearTimeout(poll)
      watch = undefined
      return
    }
    if (watch?.id === runner.id && (memory.presence || watch.beat === runner.beat)) return
    const watched = { ...runner, since: Date.now(), ended: undefined as Promise<void> | undefined }
    watch = watched
    const isSame = (): boolean => watch === watched
    const isSilent = (): boolean => Date.now() - watched.since > LEASE_MS || Date.now() - runner.beat > ANCIENT_MS
    const look = async (): Promise<void> => {
      if (isSilent()) await mourn(isSame)
      else if (!memory.subscribe) await sync.flush(true)
      if (isSame() && !isClosed) poll = setTimeout(look, POLL_MS)
    }
    clearTimeout(poll)
    if (memory.presence) watched.ended = memory.presence.released(runner.id).then(() => mourn(isSame))
    else if (isSilent()) watched.ended = look()
    else poll = setTimeout(look, POLL_MS)
  }
  const stopWatching = store.subscribe(watchRunner)

  async function open(): Promise<void> {
    await sync.flush()
    // After a reload the last runner is this page's former self. A moment's wait saves showing it as still running.
    if (watch?.ended) await Promise.race([watch.ended, new Promise((resolve) => setTimeout(resolve, 200))])
  }
  const opened = open()

  function release(): void {
    const ended = claim
    if (!ended) return
    clearTimeout(ended.heartbeat)
    claim = undefined
    void sync.flush().then(() => ended.letGo?.())
  }

  return {
    opened,
    release,
    flush: () => sync.flush(),
    isRunner: () => !!claim && getState().runner?.id === claim.id,
    async claim(signal) {
      const own: NonNullable<typeof claim> = { id: createId() }
      claim = own
      const beat = (): void => set({ runner: { id: own.id, beat: Date.now() } })
      own.letGo = await memory.presence?.hold(own.id)
      if (signal.aborted) own.letGo?.()
      // Writing at an expected revision is what decides between two tabs that claim at once.
      while (getState().runner?.id !== own.id) {
        await until(store, ({ runner }) => !runner, signal)
        signal.throwIfAborted()
        if (getState().runner) continue
        beat()
        await sync.flush()
      }
      signal.throwIfAborted()
      own.isHeld = true
      const keepBeating = (): void => {
        own.heartbeat = later(() => {
          beat()
          keepBeating()
        }, HEARTBEAT_MS)
      }
      if (!memory.presence) keepBeating()
    },
    async close() {
      await sync.flush()
      isClosed = true
      clearTimeout(poll)
      stopWatching()
      sync.close()
    },
  }
}
