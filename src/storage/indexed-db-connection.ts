import { createStore, type UseStore } from 'idb-keyval'
import { AgentError, messageOf } from '../core/error.ts'
import { damaged } from './failures.ts'

export interface Connection {
  /** Runs `work`, which may await only this store's requests, as one transaction. A write resolves once it has committed. */
  transact<Result>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => Promise<Result>): Promise<Result>
  close(): Promise<void>
}

function toStorageError(cause: unknown): AgentError {
  if (cause instanceof AgentError) return cause
  const name = (cause as Error | null)?.name
  // Chromium's word for a large value whose file is gone.
  if (name === 'NotReadableError') return damaged(cause)
  if (name === 'QuotaExceededError') {
    return new AgentError('storage-full', "The browser's storage is full. Free some space to save again.", { cause })
  }
  const message = `The browser's storage cannot be used (${messageOf(cause)}). Allow this site to store data.`
  return new AgentError('storage-unavailable', message, { cause })
}

export function connect(name: string): Connection {
  let current: UseStore | undefined

  const close = async (): Promise<void> => {
    const closing = current
    current = undefined
    try {
      await closing?.('readonly', (store) => store.transaction.db.close())
    } catch {
      // It never opened, or is closed already.
    }
  }

  async function transact<Result>(
    mode: IDBTransactionMode,
    work: (store: IDBObjectStore) => Promise<Result>,
    mayReopen = true,
  ): Promise<Result> {
    current ??= createStore(name, 'records')
    const withStore = current
    let hasBegun = false
    try {
      return await withStore(mode, async (store) => {
        hasBegun = true
        const { transaction } = store
        // Or this tab would block another that deletes the database.
        transaction.db.onversionchange = () => transaction.db.close()
        // A read has all that it came for before the transaction ends.
        if (mode === 'readonly') return work(store)
        const committed = new Promise((resolve, reject) => {
          transaction.oncomplete = resolve
          transaction.onabort = () => reject(transaction.error)
        })
        try {
          return (await Promise.all([work(store), committed]))[0]
        } catch (error) {
          const cause = transaction.error ?? error
          try {
            transaction.abort()
          } catch {
            // It has ended already.
          }
          throw cause
        }
      })
    } catch (cause) {
      const error = toStorageError(cause)
      // Browsers close connections without a word, as Safari does to a tab in the background.
      if (error.code === 'storage-unavailable' && current === withStore) await close()
      if (!hasBegun && mayReopen) return transact(mode, work, false)
      throw error
    }
  }

  return { transact, close }
}
