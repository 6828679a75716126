'use client'

import { useEffect, useInsertionEffect, useLayoutEffect, useRef, useState } from 'react'
import { DEFAULT_SCOPE } from '../core/memory/memory.ts'

/** A bot or an office, as far as its lifetime goes. */
export interface Resident {
  readonly ready: Promise<void>
  stop(): void
  close(): Promise<void>
}

interface Lease<Kept extends Resident = Resident> {
  resident: Kept
  scope: string
  users: number
  /** Whether closing it would lose nothing. */
  isAtRest(): boolean
  timer?: ReturnType<typeof setTimeout>
}

/** A saved conversation that nothing shows is dropped from the page after this long at rest. */
const LINGER_MS = 60_000

const shared = new Map<string, Lease>()

/** React 18 warns of a layout effect on a server, where no effect runs anyway. */
export const useCommit = typeof document === 'undefined' ? useInsertionEffect : useLayoutEffect

export function stopScope(scope: string): void {
  for (const lease of shared.values()) if (lease.scope === scope) lease.resident.stop()
}

/** Stops all that runs for one user when the next takes their place, mounted or not. */
export function useScope(scope: string = DEFAULT_SCOPE): string {
  const last = useRef(scope)
  useCommit(() => {
    if (last.current !== scope) stopScope(last.current)
    last.current = scope
  }, [scope])
  return scope
}

/**
 * With an `id`, the page's one resident of that kind, scope and id. Without, one that ends with the component.
 * `create` must have no effects. On a server nothing is shared, so one request never sees another's.
 */
export function useResident<Kept extends Resident>(
  kind: string,
  scope: string,
  id: string | undefined,
  create: () => Pick<Lease<Kept>, 'resident' | 'isAtRest'>,
): Kept {
  const [own] = useState(() => new Map<string, Lease>())
  const leases = id === undefined || typeof document === 'undefined' ? own : shared
  const key = JSON.stringify([kind, scope, id])
  const lease = leases.get(key) ?? { ...create(), scope, users: 0 }
  leases.set(key, lease)

  // A saved conversation has nothing to show until it is read, so its reading does not wait for the first paint.
  useCommit(() => void (leases === shared && lease.resident.ready), [lease, leases])
  useEffect(() => {
    lease.users++
    clearTimeout(lease.timer)
    leases.set(key, lease)
    void lease.resident.ready

    function retire(): void {
      if (leases === shared && !lease.isAtRest()) lease.timer = setTimeout(retire, LINGER_MS)
      else {
        // A component that is only hidden shows the same conversation again, so its own is stopped but kept.
        if (leases === own) lease.resident.stop()
        else if (leases.delete(key)) void lease.resident.close()
      }
    }
    return () => {
      // Deferred, since StrictMode unmounts and mounts again at once.
      if (--lease.users === 0) lease.timer = setTimeout(retire, leases === shared ? LINGER_MS : 0)
    }
  }, [lease, leases, own, key])
  return lease.resident as Kept
}
