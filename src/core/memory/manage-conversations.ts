import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import { recover } from '../loop/end-turn.ts'
import { copyJson } from '../plain-data.ts'
import { type ConversationKey, DEFAULT_SCOPE, type Memory } from './memory.ts'
import { bytesIn, bytesReplacer } from './record-files.ts'
import { readStored, type Stored, toChange } from './records.ts'
import { fromSnapshot, readSnapshot, type Snapshot, toSnapshot } from './snapshot.ts'

async function readExisting(memory: Memory, key: ConversationKey, known?: Stored): Promise<Stored> {
  const stored = await readStored(memory, key, known)
  if (!stored) throw new AgentError('invalid-input', `There is no conversation "${key.id}". It may have been deleted.`)
  return stored
}

/** The whole conversation, images included, in the form that `bot.serialize()` gives. */
export async function exportConversation(memory: Memory, key: ConversationKey): Promise<Snapshot> {
  const { snapshot } = await readExisting(memory, key)
  const ids = [...bytesIn(snapshot).keys()]
  const bytes = new Map(Object.entries(ids.length ? await memory.loadImages(key, ids) : {}))
  return copyJson({ ...snapshot, ...bytesReplacer(({ id }) => bytes.get(id) ?? '')(snapshot) })
}

/** Stores a snapshot, or its JSON, as a new conversation, and resolves to its id. Nothing is written over. */
export async function importConversation(
  memory: Memory,
  snapshot: Snapshot | string,
  { scope = DEFAULT_SCOPE, agentName = 'bot' }: { scope?: string; agentName?: string } = {},
): Promise<string> {
  let parsed: Snapshot
  try {
    parsed = typeof snapshot === 'string' ? JSON.parse(snapshot.trim()) : snapshot
  } catch (cause) {
    throw new AgentError('invalid-snapshot', 'This is not a saved conversation: it is not JSON.', { cause })
  }
  const id = createId()
  const { change } = toChange(toSnapshot(recover(fromSnapshot(readSnapshot(parsed)))), { agentType: 'bot', agentName })
  await memory.append({ scope, id }, undefined, change)
  return id
}

/** An empty title brings back the automatic one. */
export async function renameConversation(memory: Memory, key: ConversationKey, title: string): Promise<void> {
  let stored: Stored | undefined
  while (true) {
    stored = await readExisting(memory, key, stored)
    const { change } = toChange({ ...stored.snapshot, title: title.trim() }, stored.info, stored)
    // Renaming keeps `updatedAt`, so that a list of conversations does not reorder under the pointer.
    change.info.updatedAt = stored.info.updatedAt
    // The store sees the whole title, so that one which is too long for it is refused while the person can shorten it.
    change.info.title = title.trim() || change.info.title
    if (await memory.append(key, stored.info.revision, change)) return
  }
}
