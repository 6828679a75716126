import { toAgentError } from '../error.ts'
import { exportConversation } from '../memory/manage.ts'
import type { Memory } from '../memory/memory.ts'
import { demand } from '../setup.ts'
import type { MaybePromise } from '../waiting.ts'
import { type Board, MAX_PAST_TASKS } from './board.ts'
import type { OfficeMemory } from './contract.ts'
import type { Premises } from './premises.ts'

/** An office's side of its memory. */
export interface Archive {
  /** Puts the latest tasks on the board, and from then on those that other tabs begin. It never rejects. */
  load(): Promise<void>
  getMemory(): OfficeMemory
  close(): Promise<void>
}

export function createArchive({ scope, memory, taskIdOf }: Premises, board: Board): Archive {
  let loading: Promise<void> | undefined
  let unsubscribe: (() => void) | undefined

  async function load(source: () => MaybePromise<Memory>): Promise<void> {
    try {
      const opened = await source()
      unsubscribe ??= opened.subscribe?.(scope, ({ id, revision }) => {
        const taskId = id && revision && taskIdOf(id)
        if (taskId && !board.tasks.has(taskId)) void board.taskOf(taskId).load()
      })
      const stored = await opened.queryConversations({ scope })
      const latest = stored.flatMap(({ id }) => taskIdOf(id) ?? []).slice(0, MAX_PAST_TASKS)
      await Promise.all(latest.reverse().map((taskId) => board.taskOf(taskId).load()))
      board.didLoad()
    } catch (thrown) {
      loading = undefined
      board.didLoad(toAgentError(thrown, 'storage-unavailable'))
    }
  }

  return {
    load() {
      loading ??= memory ? load(memory) : Promise.resolve()
      return loading
    },
    getMemory() {
      demand(memory, 'getMemory', 'this office has no "memory". Pass one to createOffice, such as inMemory().')
      return {
        queryConversations: async (query) => (await memory()).queryConversations({ ...query, scope }),
        getConversation: async (id) => exportConversation(await memory(), { scope, id }),
        getStats: async () => (await memory()).getStats(scope),
        close: async () => (await memory()).close(),
      }
    },
    async close() {
      await loading
      unsubscribe?.()
      loading = unsubscribe = undefined
    },
  }
}
