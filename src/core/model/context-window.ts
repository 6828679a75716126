import { isDocument } from '../files/file.ts'
import {
  type ConvertedMessage,
  type Lengths,
  type TrimOptions,
  toModelMessages,
  trimsAnything,
} from './to-model-messages.ts'
import {
  type Cut,
  callsOf,
  cutOf,
  type Excerpts,
  filesOf,
  isFromOutside,
  type StoredMessage,
  turnStartOf,
} from './transcript.ts'

export interface WindowOptions extends TrimOptions {
  /** The most messages to send beside the task and the state. Default: only about 100,000 tokens limit them. */
  contextWindow?: number
}

/** About 100,000 tokens. If a model refuses a request as too long, the loop retries with less. */
export const MAX_REQUEST_CHARS = 400_000

const SHORTEST_EXCERPT = 500

export interface Window {
  cut: Cut
  /** The index of the reply whose request made the cut, or the transcript's length for a new cut. */
  cutAt: number
}

type Trimming = Pick<Cut, 'task' | 'excerpts'>

function lengthsAt(index: number, excerpts: Excerpts | undefined): Lengths | undefined {
  if (!excerpts || index >= excerpts.until) return undefined
  const { turn, earlier, current, documents, words } = excerpts
  return index < turn ? { results: earlier, documents: earlier, words } : { results: current, documents, words }
}

/** The names of the documents that a cut shortens, in the person's latest message. */
export function shortenedFilesOf(messages: StoredMessage[], { task, excerpts }: Cut): string[] {
  const room = lengthsAt(task, excerpts)?.documents ?? Infinity
  return filesOf(messages[task]).flatMap((file) => (isDocument(file) && file.text.length > room ? file.name : []))
}

export function convertAt(
  messages: StoredMessage[],
  index: number,
  { task, excerpts }: Trimming,
  options: TrimOptions,
): ConvertedMessage {
  return toModelMessages(
    messages[index] as StoredMessage,
    index < task ? options : undefined,
    lengthsAt(index, excerpts),
  )
}

/** Shortens long texts until the messages from `floor` on fit in `chars`. This turn's results and documents may use 75%. */
function chooseExcerpts(messages: StoredMessage[], floor: number, options: TrimOptions, chars: number): Excerpts {
  const task = turnStartOf(messages)
  const longest = Math.ceil(chars)
  const excerpts: Excerpts = { until: messages.length, turn: task, earlier: longest, current: longest }
  const indexes = (from: number): number[] => Array.from({ length: messages.length - from }, (_, at) => from + at)

  function shorten(limit: 'earlier' | 'current' | 'documents' | 'words', counted: number[], room: number): void {
    const size = (): number =>
      counted.reduce((sum, index) => sum + convertAt(messages, index, { task, excerpts }, options).size, 0)
    for (let length = excerpts[limit] ?? chars * 2; length > SHORTEST_EXCERPT && size() > room; ) {
      length = Math.max(SHORTEST_EXCERPT, Math.floor(length / 2))
      excerpts[limit] = length
    }
  }

  const thisTurn = indexes(Math.max(floor, task + 1))
  const hasResults = thisTurn.some((index) => callsOf(messages[index]).length)
  const hasDocuments = filesOf(messages[task]).some(isDocument)
  const share = hasResults && hasDocuments ? 0.375 : 0.75
  if (hasResults) shorten('current', thisTurn, chars * share)
  if (hasDocuments) shorten('documents', [task], chars * share)
  shorten('earlier', indexes(floor), chars)
  // The person's request and the latest message are always sent, so they are shortened last.
  shorten('words', [...new Set([Math.max(task, 0), messages.length - 1])], chars * 2)
  return excerpts
}

/** Chooses which messages a request includes. The last cut is kept if possible, so that provider caches stay valid. */
export function chooseWindow(
  messages: StoredMessage[],
  setup: string,
  options: WindowOptions,
  maxChars: number,
): Window {
  const cutAt = messages.findLastIndex(cutOf)
  const last = cutOf(messages[cutAt])
  const task = turnStartOf(messages)
  const floor = last?.from ?? 0

  function firstThatFits(share: number, chars: number, excerpts?: Excerpts): number {
    let room = (options.contextWindow ?? Infinity) * share
    // The person's message from the time of the last cut is sent until the next cut, and takes one place.
    if (share === 1 && last && last.task < floor && last.task !== task) room--
    for (let index = messages.length - 1; index >= floor; index--) {
      const converted = convertAt(messages, index, { task, excerpts }, options)
      // The request inserts an assistant message between tool results and a user message.
      const next = messages[index + 1]
      const inserted = converted.messages.length > 1 && (next?.role === 'user' || isFromOutside(next)) ? 1 : 0
      if (index !== task) room -= converted.messages.length + inserted
      chars -= converted.size / share
      if (room < 0 || chars < 0) return index + 1
    }
    return floor
  }

  const sizeOf = (trimming: Trimming = { task }): number =>
    messages.slice(floor).reduce((sum, _, at) => sum + convertAt(messages, floor + at, trimming, options).size, 0)

  // At the start of a turn the limit is lower, which avoids a cut in the middle of the turn.
  const fits = firstThatFits(1, task === messages.length - 1 ? maxChars * 0.8 : maxChars, last?.excerpts) === floor
  const excerpts = fits ? last?.excerpts : chooseExcerpts(messages, floor, options, maxChars / 2)
  const from = fits ? floor : Math.min(firstThatFits(0.5, maxChars, excerpts), messages.length - 1)
  const mustTrimPastTurns =
    last &&
    trimsAnything(options) &&
    messages
      .slice(Math.max(last.task, 0), Math.max(task, 0))
      .some((message) => toModelMessages(message, options).size !== toModelMessages(message).size)

  const isUnchanged = from === floor && (fits || sizeOf({ task, excerpts }) === sizeOf(last))
  return last?.setup === setup && isUnchanged && !mustTrimPastTurns
    ? { cut: last, cutAt }
    : { cut: { from, task, setup, ...(excerpts && { excerpts }) }, cutAt: messages.length }
}
