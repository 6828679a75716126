import type { Memory } from '../core/memory/memory.ts'

let memory: Memory | undefined

/** The hooks' default memory. Its code is fetched when the first conversation with an `id` loads. */
export async function pageMemory(): Promise<Memory> {
  const { openIndexedDb } = await import('../storage/indexed-db-store.ts')
  memory ??= openIndexedDb()
  return memory
}
