import type { MemoryNotice } from '../core/memory/memory.ts'

type Listener = (notice: MemoryNotice) => void

export interface Listeners {
  subscribe(scope: string, listener: Listener): () => void
  notify(scope: string, notice: MemoryNotice): void
  /** The scopes that someone listens to. */
  scopes: ReadonlyMap<string, unknown>
}

/** `onScope` is called when a scope gets its first listener, and when it loses its last. */
export function createListeners(onScope?: (scope: string) => void): Listeners {
  const scopes = new Map<string, Set<{ listener: Listener }>>()
  return {
    scopes,
    subscribe(scope, listener) {
      const entry = { listener }
      const entries = scopes.get(scope) ?? new Set()
      scopes.set(scope, entries.add(entry))
      if (entries.size === 1) onScope?.(scope)
      return () => {
        if (!entries.delete(entry) || entries.size) return
        scopes.delete(scope)
        onScope?.(scope)
      }
    },
    notify(scope, notice) {
      const entries = scopes.get(scope)
      // A task each, so that a listener that throws fails neither the write nor the other listeners.
      for (const entry of entries ?? []) queueMicrotask(() => entries?.has(entry) && entry.listener(notice))
    },
  }
}
