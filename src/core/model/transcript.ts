import type { ChatFile } from '../files/file.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { Replay } from './adapter.ts'
import type { Approval, AssistantMessage, ToolCall, UserMessage } from './message.ts'

/** A message as the loop keeps and saves it. Apps see it without the fields that this file adds. */
export type StoredMessage = UserMessage | StoredReply

export interface StoredReply extends AssistantMessage {
  toolCalls?: StoredCall[]
  trace?: Trace
}

/** The properties of a tool that are copied to its calls, because crash recovery has only the transcript to go by. */
export interface CallTraits {
  /** A chat shows the call only while it waits for the person. Apps see this flag as `builtIn`. */
  hidden?: boolean
  /** Success ends the turn with no further request. With `with-text`, only if the reply has some text. */
  endsTurn?: 'always' | 'with-text'
  /** The tool guards against running twice, so the loop need not. */
  idempotent?: boolean
  resumable?: boolean
  readOnly?: boolean
  /** The tool runs behind the proxy. */
  isOnServer?: boolean
}

export interface StoredCall extends Omit<ToolCall, 'output' | 'builtIn' | 'resumable'>, CallTraits {
  resultType?: 'text' | 'json' | 'none'
}

export interface Trace {
  skill?: string
  /** The facts that had changed since the request before. An empty text withdraws a fact. */
  facts?: Facts
  cut?: Cut
  replay?: Replay
  /** The end of `text` that came from a call's arguments, such as `say`. */
  callText?: string
  /**
   * The text that the model wrote outside its calls. Set only if `text` must be withdrawn when a call fails.
   * In a message from outside, it is the text without the private values that it quotes.
   */
  ownText?: string
  /** `text` was emptied, because it claimed something that its call failed to do. */
  isWithdrawn?: boolean
  swap?: { from?: string; to: string }
  overwritten?: Record<string, PlainRecord>
  /** The form's record that the reply wrote to. Absent for the first. */
  recordId?: string
}

/** What the model should know now, by subject: the date, each filled field, what is still needed. */
export type Facts = Record<string, string>

/** Where the context window starts. Requests only append until the next cut, which keeps provider caches warm. */
export interface Cut {
  from: number
  /** The index of the person's latest message when the cut was made. It is sent even if it is before `from`. */
  task: number
  setup: string
  excerpts?: Excerpts
}

/** The most characters that are sent of each long text in the messages before the index `until`. */
export interface Excerpts {
  until: number
  /** Tool results before the index `turn` get `earlier` characters, and the others get `current`. */
  turn: number
  earlier: number
  current: number
  /** For the documents of the message at `turn`. Earlier documents count as earlier results. */
  documents?: number
  words?: number
}

export const callsOf = (message: StoredMessage | undefined): StoredCall[] =>
  (message?.role === 'assistant' && message.toolCalls) || []

export const cutOf = (message?: StoredMessage): Cut | undefined =>
  message?.role === 'assistant' ? message.trace?.cut : undefined

export const filesOf = (message: StoredMessage | undefined): ChatFile[] =>
  (message?.role === 'user' && message.files) || []

export const isFromOutside = (message: StoredMessage | undefined): message is StoredReply & { author: string } =>
  message?.role === 'assistant' && !!message.author

export const isOpen = ({ status }: StoredCall): boolean =>
  status === 'pending' || status === 'awaiting-approval' || status === 'running'

export const waitsForPerson = ({ status, approvals }: StoredCall): boolean =>
  status === 'awaiting-approval' || !!approvals?.length

/** A plain loop, since this runs at every change of the state, and a reply may have hundreds of calls. */
export function approvalsOf(message: StoredMessage | undefined): Approval[] {
  const all: Approval[] = []
  for (const { id, name, input, awaits, status, approvals } of callsOf(message)) {
    if (status === 'awaiting-approval') all.push({ callId: id, name, input, awaits })
    else if (approvals) all.push(...approvals)
  }
  return all
}

export const turnStartOf = (messages: StoredMessage[]): number => messages.findLastIndex(({ role }) => role === 'user')

/** Whether the model must be asked again when this message is the last. */
export function awaitsReply(message: StoredMessage | undefined): boolean {
  if (message?.role !== 'assistant') return !!message && !message.whilePaused
  const calls = callsOf(message)
  if (!calls.length) return false
  if (!calls.every(({ endsTurn, status }) => endsTurn && status === 'done')) return true
  const mayBeSilent = !message.trace?.isWithdrawn && calls.some(({ endsTurn }) => endsTurn === 'always')
  return !message.text.trim() && !mayBeSilent
}
