import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import { recover } from '../loop/wind-down.ts'
import { type ConversationKey, DEFAULT_SCOPE, type Memory } from './memory.ts'
import { readStored, type Stored, toChange } from './records.ts'
import { checkSnapshot, fromSnapshot, type Snapshot, toSnapshot } from './snapshot.ts'

async function readExisting(memory: Memory, key: ConversationKey, known?: Stored): Promise<Stored> {
  const stored = await readStored(memory, key, known)
  if (!stored) throw new AgentError('invalid-input', `There is no conversation "${key.id}". It may have been deleted.`)
  return stored
}

/** The whole conversation, images included, in the form that `bot.serialize()` gives. */
export const exportConversation = async (memory: Memory, key: ConversationKey): Promise<Snapshot> =>
  JSON.parse(JSON.stringify((await readExisting(memory, key)).snapshot))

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
  checkSnapshot(parsed)
  const id = createId()
  const { change } = toChange(toSnapshot(recover(fromSnapshot(parsed))), { agentType: 'bot', agentName })
  await memory.append({ scope, id }, undefined, change)
  return id
}

/** An empty title brings back the automatic one. */
export async function renameConversation(memory: Memory, key: ConversationKey, title: string): Promise<void> {
  let stored: Stored | undefined
  for (let hasLanded = false; !hasLanded; ) {
    stored = await readExisting(memory, key, stored)
    const { change } = toChange({ ...stored.snapshot, title: title.trim() }, stored.info, stored)
    hasLanded = await memory.append(key, stored.info.revision, change)
  }
}
