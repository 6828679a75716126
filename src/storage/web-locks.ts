import type { Presence } from '../core/memory/memory.ts'

/** Nothing where Web Locks are missing, as on a plain-http page. */
export function webLocksPresence(prefix: string): Presence | undefined {
  const locks = globalThis.navigator?.locks
  if (!locks) return
  const hold: Presence['hold'] = (name) =>
    new Promise((resolve) => {
      locks
        .request(JSON.stringify([prefix, name]), () => new Promise<void>((release) => resolve(() => release())))
        // A browser that blocks storage refuses locks too. Nothing is shared then, and the chat must go on.
        .catch(() => resolve(() => {}))
    })
  return { hold, released: async (name) => (await hold(name))() }
}
