import type { StoredMessage } from './transcript.ts'

/** A request asks the same of its transcript several times, and only the first takes a pass over it. */
const knownStarts = new WeakMap<StoredMessage[], StoredMessage[]>()

export function startsWith(messages: StoredMessage[], start: StoredMessage[]): boolean {
  if (knownStarts.get(messages) === start) return true
  for (let index = start.length - 1; index >= 0; index--) if (!Object.is(messages[index], start[index])) return false
  // Without this, each transcript would keep all the earlier ones alive.
  knownStarts.delete(start)
  if (messages !== start) knownStarts.set(messages, start)
  return true
}

interface Progress<Total> {
  messages: StoredMessage[]
  index: number
  total: Total
}

/** A bot never lets go of its opening messages, which lack `createdAt`. As keys, they would keep a cleared transcript. */
const keyOf = (messages: StoredMessage[]): object => messages.find(({ createdAt }) => createdAt) ?? messages

/**
 * Makes a function that reduces the messages from `from` on. While a transcript only grows, each call goes on from
 * where the last call with the same `key` ended, so `add` must give the same for a message whenever it is called.
 */
export function runningTotal<Total>(
  initial: Total,
): (messages: StoredMessage[], add: (total: Total, index: number) => Total, key?: object, from?: number) => Total {
  const progress = new WeakMap<object, Progress<Total>>()
  return (messages, add, key = keyOf(messages), from = 0) => {
    const known = progress.get(key)
    let { index, total } = known && startsWith(messages, known.messages) ? known : { index: from, total: initial }
    for (; index < messages.length; index++) total = add(total, index)
    progress.set(key, { messages, index, total })
    return total
  }
}
