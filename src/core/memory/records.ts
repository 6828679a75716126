import { isDocument } from '../files/file.ts'
import { createId } from '../id.ts'
import { filesOf, type StoredMessage } from '../model/transcript.ts'
import { copyJson, isSame } from '../plain-data.ts'
import {
  type ConversationChange,
  type ConversationInfo,
  type ConversationKey,
  FORMAT_VERSION,
  type Memory,
} from './memory.ts'
import { migrateMessages } from './migrate.ts'
import { bytesIn, bytesReplacer } from './record-files.ts'
import { isBuiltOn, joinWrites, nextRevision } from './revisions.ts'
import { checkSnapshot, isConversation, type Snapshot, upgradeHead } from './snapshot.ts'

interface Bookkeeping {
  /** Changes when any message but the last is changed. While it stays the same, a reader loads only new messages. */
  epoch: string
  /** The latest revision of each recent writer. A page whose save timed out looks here to see if the save succeeded. */
  writes: string[]
  /** The ids of files that were saved ahead of their bytes. */
  pendingFiles: string[]
}

export interface Stored extends Bookkeeping {
  info: ConversationInfo
  snapshot: Snapshot
}

export type Label = Pick<ConversationInfo, 'agentType' | 'agentName' | 'parentId'>

/** Given the `known` version, reads only what may have changed. `bytesOf` supplies files that are already loaded. */
export async function readStored(
  memory: Memory,
  key: ConversationKey,
  known?: Stored,
  bytesOf: (fileId: string) => string = () => '',
): Promise<Stored | undefined> {
  const from = Math.max((known?.snapshot.messages.length ?? 0) - 1, 0)
  const record = await memory.load(key, from)
  if (!record) return undefined
  const { info } = record
  if (known && info.revision === known.info.revision) return known
  const { epoch, writes, pendingFiles = [], ...head } = (record.head ?? {}) as Snapshot & Bookkeeping
  const parsed = { ...head, version: info.version, messages: record.messages as StoredMessage[] }
  const isValid = (): boolean => [writes, pendingFiles].every(Array.isArray) && isConversation({ ...parsed })
  checkSnapshot(parsed, isValid, 'storage-newer-version', 'storage-damaged')
  const extendsKnown = known && epoch === known.epoch && isBuiltOn(writes, known.info.revision)
  if (from && !extendsKnown) return readStored(memory, key, undefined, bytesOf)

  const knownMessages = known?.snapshot.messages ?? []
  const tail = bytesReplacer(({ id }) => bytesOf(id))({ ...migrateMessages(parsed), drafts: parsed.drafts ?? {} })
  const messages = knownMessages.slice(0, from).concat(tail.messages)
  if (messages[from] && isSame(messages[from], knownMessages[from]))
    messages[from] = knownMessages[from] as StoredMessage
  return { info, epoch, writes, pendingFiles, snapshot: upgradeHead({ ...parsed, ...tail, messages }) }
}

/** The proxy's default limit. The head keeps a longer title whole, so a task or an import with one is still saved. */
const MAX_LISTED_TITLE_CHARS = 1000

const titleOf = ({ title, messages, queued }: Snapshot): string => {
  const first = (messages.length > 1 ? messages : [...messages, ...queued]).find(({ role }) => role === 'user')
  if (title) return title.slice(0, MAX_LISTED_TITLE_CHARS)
  const words = first?.text || filesOf(first).find(isDocument)?.name || ''
  return [...words.slice(0, 400).replace(/\s+/g, ' ').trim()].slice(0, 80).join('')
}

/** A greeting and initial messages have no `createdAt`, so they do not count as content. */
const isBlank = ({ title, messages, queued, inbox, drafts, ...rest }: Snapshot): boolean =>
  !title &&
  !queued.length &&
  !inbox &&
  !Object.keys({ ...drafts, ...(rest as { forms?: object }).forms }).length &&
  !messages.findLast(({ createdAt }) => createdAt)

export interface WriteOptions {
  writer?: string
  /** The history that the writer has seen, in case storage has since lost some of it. */
  seen?: { writes: string[]; createdAt?: number }
  isReadyToSave?(fileId: string, base64: string): boolean
}

function changeOfFiles(
  snapshot: Snapshot,
  from: number,
  before: Stored | undefined,
  isReadyToSave: WriteOptions['isReadyToSave'] = () => true,
): Pick<ConversationChange, 'images'> & Pick<Stored, 'pendingFiles'> {
  const had = bytesIn({ ...before?.snapshot, messages: before?.snapshot.messages.slice(from) })
  const has = bytesIn({ ...snapshot, messages: snapshot.messages.slice(from) })
  const dropped = [...had.keys()].filter((id) => !has.has(id))
  const all = dropped.length || before?.pendingFiles.length ? bytesIn(snapshot) : has
  const due = new Set([...(before?.pendingFiles ?? []), ...[...has.keys()].filter((id) => !had.has(id))])
  const images: [string, string | null][] = dropped.filter((id) => !all.has(id)).map((id) => [id, null])
  const pendingFiles: string[] = []
  for (const id of due) {
    const base64 = all.get(id)
    if (base64 && isReadyToSave(id, base64)) images.push([id, base64])
    else if (all.has(id)) pendingFiles.push(id)
  }
  return { images: Object.fromEntries(images), pendingFiles }
}

export function toChange(
  snapshot: Snapshot,
  { agentType, agentName, parentId }: Label,
  before?: Stored,
  { writer = createId(), seen, isReadyToSave }: WriteOptions = {},
): { change: ConversationChange; after: Stored } {
  const { version, messages, ...head } = snapshot
  const old = before?.snapshot.messages ?? []
  // Messages change only at the end, so searching from the end takes constant time in a thread of any length.
  let from = Math.min(old.length, messages.length)
  while (from > 0 && old[from - 1] !== messages[from - 1]) from--

  const now = Date.now()
  const earlier = [...(before?.writes ?? []), ...(seen?.writes ?? [])]
  const info: ConversationInfo = {
    agentType,
    agentName,
    ...(parentId && { parentId }),
    version: FORMAT_VERSION,
    revision: nextRevision(writer, earlier),
    title: titleOf(snapshot),
    ...(isBlank(snapshot) && { isBlank: true }),
    createdAt: seen?.createdAt ?? before?.info.createdAt ?? now,
    updatedAt: now,
  }
  const { images, pendingFiles } = changeOfFiles(snapshot, from, before, isReadyToSave)
  const changesOnlyTail = from >= old.length - 1 && messages.length >= old.length
  // If storage has lost writes, other tabs still hold those, and this change may differ from them anywhere.
  const keepsEpoch = before && changesOnlyTail && earlier.every((revision) => isBuiltOn(before.writes, revision))
  const bookkeeping: Bookkeeping = {
    epoch: keepsEpoch ? before.epoch : info.revision,
    writes: joinWrites(...earlier, info.revision),
    pendingFiles,
  }
  const { messages: tail, ...holders } = bytesReplacer(() => undefined)({ ...head, messages: messages.slice(from) })
  const parts = copyJson({ head: { ...head, ...holders, ...bookkeeping }, messages: tail })
  return { change: { info, from, images, ...parts }, after: { info, ...bookkeeping, snapshot } }
}
