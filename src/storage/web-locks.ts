import type { Presence } from '../core/memory/memory.ts'
import { toStorageError } from './indexed-db-connection.ts'

/** Nothing where Web Locks are missing, as on a plain-http page. */
export function webLocksPresence(prefix: string): Presence | undefined {
  const locks = globalThis.navigator?.locks
  if (!locks) return
  const hold: Presence['hold'] = (name) =>
    new Promise((resolve, reject) => {
      locks
        .request(JSON.stringify([prefix, name]), () => new Promise<void>((release) => resolve(() => release())))
        .catch((cause) => reject(toStorageError(cause)))
    })
  return { hold, released: async (name) => (await hold(name))() }
}
