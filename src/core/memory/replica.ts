import type { LastingState } from '../loop/conversation-state.ts'
import { recover } from '../loop/wind-down.ts'
import { callsOf, type Message, taskIndexOf } from '../model/message.ts'
import { isSame } from '../plain-data.ts'
import { isSameSnapshot, merge, mergeParts } from './merge.ts'
import { readStored, type Stored, toChange } from './records.ts'
import type { SavingOptions } from './saver.ts'
import { fromSnapshot, lastingPart, type Snapshot, toSnapshot } from './snapshot.ts'
import { pause, unlessLost } from './timers.ts'

/** How long the notice of a deletion may take to follow the deletion itself. */
const NOTICE_MS = 200
const MAX_UNCONFIRMED = 16

/** What a running turn relies on. */
const endOf = ({ messages }: { messages: Message[] }): unknown => [messages.at(-1)?.id, callsOf(messages.at(-1))]

/** This page's copy of a stored conversation. Its calls must not overlap, and reject as memory does. */
export interface Replica {
  /** Merges what memory holds into the store. Resolves to whether that has changed. */
  pull(): Promise<boolean>
  /** Resolves to false if memory has changed since the last pull. */
  push(): Promise<boolean>
  /** Takes a notice from memory, and says whether it calls for a pull. */
  hear(revision: string | undefined): boolean
  /** Whether a change of the store is this page's to save. */
  isEdit(state: LastingState, before: LastingState): boolean
}

/** `pageId` begins this page's revisions and runner ids. `heldRunner` is the id under which it runs a turn. */
export function createReplica(
  options: SavingOptions,
  pageId: string,
  heldRunner: () => string | undefined,
  didEdit: () => void,
): Replica {
  const { memory, key, label, store, halt, censor = (lasting) => lasting } = options
  const { getState, set } = store
  const shape = options.opening()
  const keys = Object.keys(shape) as (keyof LastingState)[]
  const opening = (): Snapshot => toSnapshot(options.opening())
  const current = (): LastingState => lastingPart(getState(), shape)
  const storable = (): Snapshot => toSnapshot(censor(current()))
  let stored: Stored | undefined
  /** Writes over `stored` that were not confirmed. One may have landed all the same, or may yet. */
  let unconfirmed: Stored[] = []
  let hasRestored = false
  let wasDeleted = false
  let applying: LastingState | undefined
  /** Composer text that came from memory, as opposed to being typed here. */
  let adoptedDraft = ''

  function apply(snapshot: Snapshot): void {
    const lasting = lastingPart({ ...options.opening(), ...fromSnapshot(snapshot) }, shape)
    const { error } = getState()
    const isSameError = error?.code === lasting.error?.code && error?.message === lasting.error?.message
    applying = { ...lasting, error: isSameError ? error : lasting.error }
    try {
      set(applying)
    } finally {
      applying = undefined
    }
  }

  /** Empties the page too. Only a message that has been sent since, and waits for its turn, starts a new conversation. */
  function forget(base: Snapshot): void {
    const { queued, isWorking } = getState()
    const since = isWorking && !heldRunner() ? queued.filter(({ id }) => !base.queued.some((old) => old.id === id)) : []
    if (isWorking && !since.length) halt()
    stored = undefined
    wasDeleted = false
    apply({ ...opening(), queued: since })
  }

  /** Ends this page's turn as a crash would, so that a call that waits for the person can still be approved. */
  function stepDown(): void {
    const { messages, doubtfulTools, error } = recover(getState())
    halt()
    set({ messages, doubtfulTools, error })
  }

  /** What the person types here stays, whatever another tab's composer holds, until either tab sends it. */
  function chooseDraft(base: Snapshot, theirs: Snapshot, merged: string): string {
    const { draft } = getState()
    const latest = theirs.queued.at(-1) ?? theirs.messages[taskIndexOf(theirs.messages)]
    const wasSent = base.draft === draft && !theirs.draft && latest?.text.trim() === draft.trim()
    if (!draft || draft === adoptedDraft || wasSent) {
      adoptedDraft = merged
      return merged
    }
    // With text in both, saving ours would have the two tabs write over each other for ever.
    if (!theirs.draft) didEdit()
    return draft
  }

  function join(base: Snapshot, theirs: Snapshot): void {
    const mergeNow = (): Snapshot => merge(base, storable(), theirs, !!theirs.runner?.id.startsWith(pageId))
    if (base.runner && theirs.stopId !== base.stopId && getState().isWorking) halt()
    let merged = mergeNow()
    const mine = heldRunner()
    // A turn that began while saving failed goes on if it comes last. One whose claim was taken from it never does.
    const keepsClaim = (base.runner?.id === mine ? theirs : merged).runner?.id === mine
    if (mine && !(keepsClaim && isSame(endOf(merged), endOf(getState())))) {
      stepDown()
      merged = mergeNow()
    }
    // What must not be stored took no part in the merge, and stays wherever memory has changed nothing.
    const uncensored = mergeParts(storable(), toSnapshot(current()), merged, false)
    const { messages, queued } = merged
    apply({ ...uncensored, messages, queued, draft: chooseDraft(base, theirs, merged.draft) })
  }

  /** A conversation that expired takes nothing unsaved with it. One that was deleted must not come back. */
  async function vanish(base: Snapshot): Promise<void> {
    if (memory.subscribe && !wasDeleted) await pause(NOTICE_MS)
    const mine = heldRunner()
    if (wasDeleted || (mine && base.runner?.id === mine)) return forget(base)
    join(base, { ...opening(), stopId: base.stopId })
    const { isWorking, messages, queued } = getState()
    if (isWorking && !queued.length && !messages.length) halt()
    set({ stopId: undefined })
  }

  async function update(fresh: Stored | undefined): Promise<boolean> {
    if (fresh && fresh.info.revision === stored?.info.revision) return false
    const landed = unconfirmed.find(({ info }) => fresh?.writes.includes(info.revision))
    const before = landed ?? stored
    if (!fresh && !before && !wasDeleted) return false
    unconfirmed = []
    stored = fresh?.info.revision === landed?.info.revision ? landed : fresh
    const base = before?.snapshot ?? opening()
    if (!fresh) await vanish(base)
    else if (stored !== landed) {
      join(base, fresh.snapshot)
      const fitting = options.didRestore?.(!hasRestored)
      // Only the first is waited for: a schema that asks a server must not hold up every save.
      if (!hasRestored) await fitting
      hasRestored = true
    }
    return true
  }

  return {
    async pull() {
      const wasTold = wasDeleted
      try {
        return await update(await unlessLost(readStored(memory, key, stored)))
      } catch (thrown) {
        // Not left for later, when it would take what has been written since.
        if (wasTold) forget(stored?.snapshot ?? opening())
        throw thrown
      } finally {
        if (wasTold) wasDeleted = false
      }
    },
    async push() {
      const snapshot = storable()
      if (!unconfirmed.length && isSameSnapshot(stored?.snapshot ?? opening(), snapshot)) return true
      const { change, after } = toChange(snapshot, label(), stored, pageId)
      unconfirmed = [...unconfirmed, after].slice(-MAX_UNCONFIRMED)
      if (!(await unlessLost(memory.append(key, stored?.info.revision, change)))) return false
      stored = after
      unconfirmed = []
      return true
    },
    hear(revision) {
      wasDeleted ||= !revision
      return !revision || ![stored, unconfirmed.at(-1)].some((own) => own?.info.revision === revision)
    },
    isEdit: (state, before) => keys.some((name) => state[name] !== (applying ?? before)[name]),
  }
}
