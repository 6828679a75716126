import { AgentError, toAgentError } from '../error.ts'
import type { ConversationStore, LastingState } from '../loop/conversation-state.ts'
import { isSame } from '../plain-data.ts'
import type { ConversationKey, Memory } from './memory.ts'
import { merge } from './merge.ts'
import { type Label, readStored, type Stored, toChange } from './records.ts'
import { fromSnapshot, lastingPart, type Snapshot, toSnapshot } from './snapshot.ts'

/** Tokens and keystrokes are saved at most this often. Whatever must be saved before going on calls `flush`. */
const SAVE_EVERY_MS = 250
/** How long a turn waits for a store that does not answer. */
const PATIENCE_MS = 5000
const MAX_RETRY_MS = 30_000

export interface SavingOptions {
  memory: Memory
  key: ConversationKey
  label(): Label
  store: ConversationStore
  /** The conversation before anything has happened in it. Its keys are the ones that are saved. */
  opening(): LastingState
  /** Removes what must not be stored. */
  censor?(lasting: LastingState): LastingState
  /** Stops this page's turn. */
  halt(): void
  didRestore?(isFirst: boolean): unknown
}

export interface Sync {
  /** Writes what is unsaved, after reading if `isStale`. It never rejects: a failure is the store's `saveError`. */
  flush(isStale?: boolean): Promise<void>
  close(): void
}

/** A timer that does not keep a Node process alive. */
export function later(work: () => void, ms: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(work, ms)
  timer.unref?.()
  return timer
}

/** Keeps a store and its record in memory the same. `heldRunner` is the id under which this page runs a turn. */
export function startSync(options: SavingOptions, heldRunner: () => string | undefined): Sync {
  const { memory, key, label, store, censor = (lasting) => lasting } = options
  const { getState, set } = store
  const opening = options.opening()
  const keys = Object.keys(opening) as (keyof LastingState)[]
  const current = (): LastingState => lastingPart(getState(), opening)
  let stored: Stored | undefined
  /** A write that failed may have landed all the same. */
  let unconfirmed: Stored | undefined
  let hasRead = false
  let isStale = true
  let isDirty = keys.some((name) => getState()[name] !== opening[name])
  let isApplying = false
  let isClosed = false
  /** Composer text that came from memory, as opposed to being typed here. */
  let adoptedDraft = ''
  let failures = 0
  let lastWrite = 0
  let timer: ReturnType<typeof setTimeout> | undefined
  let running = Promise.resolve()
  let waiting: Promise<void> | undefined

  function apply(snapshot: Snapshot): void {
    const lasting = lastingPart({ ...options.opening(), ...fromSnapshot(snapshot) }, opening)
    const { error } = getState()
    const isSameError = error?.code === lasting.error?.code && error?.message === lasting.error?.message
    isApplying = true
    set({ ...lasting, error: isSameError ? error : lasting.error })
    isApplying = false
  }

  function forget(deleted: Stored): void {
    const wasRunning = heldRunner()
    if (wasRunning) options.halt()
    // A message written after the conversation expired, or was deleted elsewhere, starts a new one.
    const queued = wasRunning
      ? []
      : getState().queued.filter(({ id }) => !deleted.snapshot.queued.some((old) => old.id === id))
    apply(toSnapshot({ ...options.opening(), queued }))
    isDirty = queued.length > 0
  }

  async function pull(): Promise<void> {
    const fresh = await readStored(memory, key, stored)
    const before = fresh && fresh.info.revision === unconfirmed?.info.revision ? unconfirmed : stored
    const isFirst = !hasRead
    hasRead = true
    unconfirmed = undefined
    stored = fresh
    if (!fresh) {
      if (before) forget(before)
      return
    }
    if (fresh === before) return

    const base = before?.snapshot ?? toSnapshot(options.opening())
    const theirs = fresh.snapshot
    const mine = heldRunner()
    const isTakenOver = mine && !isSame(theirs.runner, base.runner) && theirs.runner?.id !== mine
    if (isTakenOver || (before && theirs.stopId !== base.stopId)) options.halt()

    const ours = toSnapshot(current())
    const merged = merge(base, ours, theirs, !!mine)
    if (ours.draft && ours.draft !== adoptedDraft) merged.draft = ours.draft
    else adoptedDraft = merged.draft
    apply(merged)
    await options.didRestore?.(isFirst)
  }

  async function push(): Promise<boolean> {
    isDirty = false
    lastWrite = Date.now()
    const { change, after } = toChange(toSnapshot(censor(current())), label(), stored)
    unconfirmed = after
    const hasLanded = await memory.append(key, stored?.info.revision, change)
    unconfirmed = undefined
    if (hasLanded) stored = after
    return hasLanded
  }

  function fail(saveError: AgentError): void {
    if (getState().saveError?.message !== saveError.message) set({ saveError, isSaved: false })
  }

  async function pass(): Promise<void> {
    let wasDirty = false
    try {
      for (let isSettled = false; !isSettled && !isClosed; ) {
        if (isStale) {
          isStale = false
          await pull()
        }
        wasDirty = isDirty
        isSettled = !isDirty || (await push())
        if (!isSettled) isStale = isDirty = true
      }
      failures = 0
      if (getState().saveError || getState().isSaved === isDirty) set({ saveError: undefined, isSaved: !isDirty })
    } catch (thrown) {
      isStale = true
      isDirty ||= wasDirty
      fail(toAgentError(thrown, 'storage-unavailable'))
      clearTimeout(timer)
      timer = later(flush, Math.min(500 * 2 ** failures++, MAX_RETRY_MS))
    }
  }

  function flush(mustRead = false): Promise<void> {
    isStale ||= mustRead
    clearTimeout(timer)
    timer = undefined
    // Callers that come during a write share the next one, which sees all of their changes.
    waiting ??= running = running.then(() => {
      waiting = undefined
      return pass()
    })
    const done = waiting
    return new Promise((resolve) => {
      const hasFailed = getState().saveError
      // A store that has already failed gets only a moment, so that the chat does not wait on it at every step.
      const patience = setTimeout(
        () => {
          if (!hasFailed)
            fail(
              new AgentError('storage-unavailable', 'Storage is not answering, so this conversation is not saved yet.'),
            )
          resolve()
        },
        hasFailed ? 100 : PATIENCE_MS,
      )
      done.then(() => resolve(clearTimeout(patience)))
    })
  }

  const saveNow = (): void => void (isDirty && flush())
  const stops = [
    store.subscribe((state, before) => {
      if (isApplying || keys.every((name) => state[name] === before[name])) return
      isDirty = true
      timer ??= setTimeout(flush, Math.max(lastWrite + SAVE_EVERY_MS - Date.now(), 0))
      if (state.isSaved) set({ isSaved: false })
    }),
    memory.subscribe?.(key.scope, ({ id, revision }) => {
      const isOwn = revision && (revision === stored?.info.revision || revision === unconfirmed?.info.revision)
      if ((id === undefined || id === key.id) && !isOwn) void flush(true)
    }),
    () => globalThis.document?.removeEventListener('visibilitychange', saveNow),
  ]
  // The last event that a page can count on before it is closed.
  globalThis.document?.addEventListener('visibilitychange', saveNow)

  return {
    flush,
    close() {
      isClosed = true
      clearTimeout(timer)
      for (const stop of stops) stop?.()
    },
  }
}
