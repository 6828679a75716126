import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import type { ChatImage } from '../images/image.ts'
import { callsOf, type Message, type UserMessage } from '../model/message.ts'
import { isSame } from '../plain-data.ts'
import {
  type ConversationChange,
  type ConversationInfo,
  type ConversationKey,
  FORMAT_VERSION,
  type Memory,
} from './memory.ts'
import { checkSnapshot, imagesOf, isConversation, type Snapshot } from './snapshot.ts'

/** A conversation as memory holds it at one revision. */
export interface Stored {
  info: ConversationInfo
  /** Changes whenever more than the last message does. While it stays, a reader needs only the tail. */
  epoch: string
  /** The latest revision of each recent writer, from which one whose write went unanswered learns if it landed. */
  writes: string[]
  snapshot: Snapshot
}

export type Label = Pick<ConversationInfo, 'agentType' | 'agentName' | 'parentId'>

const MAX_WRITERS = 8

/** Most messages cannot, and passing over them quickly is a good part of restoring a long thread. */
const mayHoldImages = (message: Message): unknown => (message.role === 'user' ? message.images : message.toolCalls)

const imagesIn = (messages: Message[]): Map<string, string> =>
  new Map(
    messages
      .filter(mayHoldImages)
      .flatMap(imagesOf)
      .map(({ id, base64 }) => [id, base64]),
  )

function withImages(message: Message, base64Of: (id: string) => string | undefined): Message {
  if (!imagesOf(message).length) return message
  const fill = <Holder extends { images?: ChatImage[] }>(holder: Holder): Holder => ({
    ...holder,
    images: holder.images?.map((image) => ({ ...image, base64: base64Of(image.id) })),
  })
  return message.role === 'user' ? fill(message) : { ...message, toolCalls: callsOf(message).map(fill) }
}

/** Reads a conversation. Given what was `known` of it, it reads only what can have changed. */
export async function readStored(memory: Memory, key: ConversationKey, known?: Stored): Promise<Stored | undefined> {
  const from = Math.max((known?.snapshot.messages.length ?? 0) - 1, 0)
  const record = await memory.load(key, from)
  if (!record) return undefined
  if (known && record.info.revision === known.info.revision) return known
  const { epoch, writes, ...head } = Object(record.head) as Snapshot & Omit<Stored, 'info' | 'snapshot'>
  if (from && epoch !== known?.epoch) return readStored(memory, key)

  const tail: Snapshot = { ...head, version: record.info.version, messages: record.messages as Message[] }
  const isSound = (): boolean => Array.isArray(writes) && isConversation({ ...tail })
  checkSnapshot(tail, isSound, ['storage-newer-version', 'storage-damaged'])

  const images = imagesIn([...(known?.snapshot.messages.slice(from) ?? []), ...(known?.snapshot.queued ?? [])])
  const wanted = [...imagesIn([...tail.messages, ...tail.queued]).keys()].filter((id) => !images.has(id))
  if (wanted.length)
    for (const [id, base64] of Object.entries(await memory.loadImages(key, wanted))) images.set(id, base64)
  if (wanted.some((id) => !images.has(id))) {
    // Another tab may have removed the image, with its message, between the two reads.
    if ((await memory.load(key, from))?.info.revision !== record.info.revision) return readStored(memory, key)
    throw new AgentError('storage-damaged', 'An image of this saved conversation is missing.')
  }
  const fill = (message: Message): Message => (images.size ? withImages(message, (id) => images.get(id)) : message)
  const knownMessages = known?.snapshot.messages ?? []
  const messages = knownMessages.slice(0, from).concat(tail.messages.map(fill))
  if (messages[from] && isSame(messages[from], knownMessages[from])) messages[from] = knownMessages[from] as Message
  const queued = tail.queued.map(fill) as UserMessage[]
  return { info: record.info, epoch, writes, snapshot: { ...tail, messages, queued } }
}

const titleOf = (title: string, messages: Message[]): string =>
  title ||
  [...(messages.find(({ role }) => role === 'user')?.text ?? '').slice(0, 400).replace(/\s+/g, ' ').trim()]
    .slice(0, 80)
    .join('')

/** What to append to turn `before` into `snapshot`, and what memory then holds. */
export function toChange(
  snapshot: Snapshot,
  label: Label,
  before?: Stored,
  writer: string = createId(),
): { change: ConversationChange; after: Stored } {
  const { version, messages, queued, ...head } = snapshot
  const { messages: old = [], queued: oldQueued = [] } = before?.snapshot ?? {}
  // Messages change only at the end, so the search from there stops at once however long the thread is.
  let from = Math.min(old.length, messages.length)
  while (from > 0 && old[from - 1] !== messages[from - 1]) from--

  const had = imagesIn([...old.slice(from), ...oldQueued])
  const has = imagesIn([...messages.slice(from), ...queued])
  const added = [...has].filter(([id]) => !had.has(id))
  const dropped = [...had.keys()].filter((id) => !has.has(id))
  const stillUsed = dropped.length ? imagesIn(messages) : has
  const removed = dropped.filter((id) => !stillUsed.has(id)).map((id) => [id, null])

  const now = Date.now()
  const { agentType, agentName, parentId } = label
  const info: ConversationInfo = {
    agentType,
    agentName,
    ...(parentId && { parentId }),
    version: FORMAT_VERSION,
    revision: `${writer}.${createId()}`,
    title: titleOf(head.title, messages.length > 1 ? messages : [...messages, ...queued]),
    createdAt: before?.info.createdAt ?? now,
    updatedAt: now,
  }
  const epoch = before && from >= old.length - 1 && messages.length >= old.length ? before.epoch : info.revision
  const others = before?.writes.filter((revision) => !`${revision}`.startsWith(writer)) ?? []
  const writes = [...others, info.revision].slice(-MAX_WRITERS)
  const strip = (message: Message): Message => withImages(message, () => undefined)
  const parts = {
    head: { ...head, epoch, writes, queued: queued.map(strip) },
    messages: messages.slice(from).map(strip),
  }
  return {
    change: { info, from, images: Object.fromEntries([...added, ...removed]), ...JSON.parse(JSON.stringify(parts)) },
    after: { info, epoch, writes, snapshot },
  }
}
