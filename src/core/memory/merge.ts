import { callsOf, type Message } from '../model/message.ts'
import { isRecord, isSame, type PlainRecord } from '../plain-data.ts'
import type { Snapshot } from './snapshot.ts'

/** How many levels of each part are merged key by key. Below that, a value is one side's or the other's. */
const DEPTH: Record<string, number> = { forms: 3, decisions: 1, models: 1 }

function mergeValue(base: unknown, ours: unknown, theirs: unknown, depth: number, preferOurs: boolean): unknown {
  if (isSame(theirs, base) || isSame(theirs, ours)) return ours
  if (depth && isRecord(ours) && isRecord(theirs)) {
    const common = isRecord(base) ? base : {}
    const parts = Object.keys({ ...ours, ...theirs }).map((key) => [
      key,
      mergeValue(common[key], ours[key], theirs[key], depth - 1, preferOurs),
    ])
    return Object.fromEntries(parts.filter(([, part]) => part !== undefined))
  }
  return preferOurs && !isSame(ours, base) ? ours : theirs
}

const idsOf = (messages: Message[]): Set<string> => new Set(messages.map(({ id }) => id))

/** Written by a tab that took the runner for dead, and so a guess. */
const isGuess = (message: Message): boolean =>
  (message.role === 'assistant' && message.ending === 'interrupted') ||
  callsOf(message).some(({ status }) => status === 'unknown')

/** Both sides have new messages only after saving failed for a while. Then theirs come first, and none is lost. */
function mergeMessages(base: Message[], ours: Message[], theirs: Message[]): Message[] {
  const isUnchanged = (side: Message[]): boolean => side.length === base.length && side.at(-1) === base.at(-1)
  if (isUnchanged(theirs)) return ours
  if (isUnchanged(ours)) return theirs
  const [baseIds, theirIds] = [idsOf(base), idsOf(theirs)]
  const ourVersions = new Map(ours.map((message) => [message.id, message]))
  const shared = theirs
    .filter(({ id }) => ourVersions.has(id) || !baseIds.has(id))
    .map((message) => (isGuess(message) && ourVersions.get(message.id)) || message)
  // A cut counts messages by their place, which has just changed.
  const added = ours
    .filter(({ id }) => !baseIds.has(id) && !theirIds.has(id))
    .map((message) =>
      message.role === 'assistant'
        ? { ...message, trace: { ...message.trace, cut: undefined, replay: undefined } }
        : message,
    )
  // Copies, since saving finds what changed by identity, from the end.
  const firstChange = shared.findIndex((message, index) => message !== theirs[index])
  return [
    ...shared.map((message, index) => (firstChange >= 0 && index > firstChange ? { ...message } : message)),
    ...added,
  ]
}

/**
 * Joins what this page and memory have each made of `base`. Where both changed one thing, the tab that is not
 * running the turn wins, since its change is the person's and the runner's may be the model's.
 */
export function merge(base: Snapshot, ours: Snapshot, theirs: Snapshot, isRunner: boolean): Snapshot {
  const merged: PlainRecord = {}
  for (const key of Object.keys({ ...ours, ...theirs }) as (keyof Snapshot)[])
    if (key !== 'messages' && key !== 'queued')
      merged[key] = mergeValue(base[key], ours[key], theirs[key], DEPTH[key] ?? 0, key !== 'runner' && !isRunner)

  const messages = mergeMessages(base.messages, ours.messages, theirs.messages)
  const [wasQueued, ourQueue, theirQueue] = [idsOf(base.queued), idsOf(ours.queued), idsOf(theirs.queued)]
  const queued = [
    ...theirs.queued.filter(({ id }) => ourQueue.has(id) || !wasQueued.has(id)),
    ...ours.queued.filter(
      ({ id }) => !wasQueued.has(id) && !theirQueue.has(id) && !messages.some((sent) => sent.id === id),
    ),
  ]
  const keepsQueue =
    queued.length === ours.queued.length && queued.every(({ id }, index) => id === ours.queued[index]?.id)
  return { ...(merged as unknown as Snapshot), messages, queued: keepsQueue ? ours.queued : queued }
}
