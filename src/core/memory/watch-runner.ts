import { recover } from '../loop/wind-down.ts'
import type { SavingOptions } from './saver.ts'
import type { Sync } from './sync.ts'
import { later, pause, type Timer } from './timers.ts'

/** A runner that is silent for this long is taken for dead. If it is not, its next write conflicts and it stops. */
const LEASE_MS = 10_000
/** A heartbeat this old is dead whatever the difference between two machines' clocks. */
const ANCIENT_MS = 120_000
const POLL_MS = 1000
/** How long a page that has just loaded waits to learn that the runner is its former self. */
const RELOAD_MS = 200

export interface Watch {
  /** Resolves as soon as a runner that is plainly dead has been dealt with, which saves showing it as running. */
  settled(): Promise<unknown>
  stop(): void
}

/** Watches whichever other page runs the turn, and recovers the conversation if that page dies. */
export function watchRunner({ memory, store }: SavingOptions, sync: Sync, pageId: string): Watch {
  const { getState, set } = store
  let watched: { id: string; beat: number } | undefined
  let mourning: Promise<void> | undefined
  let poll: Timer | undefined

  function watch(runner: typeof watched): void {
    clearTimeout(poll)
    watched = runner
    mourning = undefined
    if (!runner) return
    const since = Date.now()
    const isSilent = (): boolean => Date.now() - since > LEASE_MS || Date.now() - runner.beat > ANCIENT_MS

    async function mourn(): Promise<void> {
      // Reads once more, since a runner that ended well wrote its last before it let go.
      if (watched === runner) await sync.refresh()
      if (watched !== runner) return
      set(recover(getState()))
      await sync.flush()
    }

    async function look(): Promise<void> {
      if (isSilent()) return mourn()
      if (!memory.subscribe) await sync.refresh()
      if (watched === runner) poll = later(look, POLL_MS)
    }

    if (memory.presence) mourning = memory.presence.released(runner.id).then(mourn)
    else if (isSilent()) mourning = mourn()
    else poll = later(look, POLL_MS)
  }

  function follow(): void {
    const { runner } = getState()
    const other = runner?.id.startsWith(pageId) ? undefined : runner
    if (other?.id !== watched?.id || (!memory.presence && other?.beat !== watched?.beat)) watch(other && { ...other })
  }
  const unsubscribe = store.subscribe(follow)
  follow()

  return {
    settled: async () => mourning && Promise.race([mourning, pause(RELOAD_MS)]),
    stop() {
      unsubscribe()
      watch(undefined)
    },
  }
}
