import { createStore } from 'zustand/vanilla'
import type { AgentError } from '../error.ts'
import type { ChatFile } from '../files/file.ts'
import { createId } from '../id.ts'
import type { LockHolder } from '../lock-holder.ts'
import type { ModelProgress, Usage } from '../model/adapter.ts'
import type { Approval, UserMessage } from '../model/message.ts'
import {
  approvalsOf,
  approvalsOfCall,
  callsOf,
  type StoredCall,
  type StoredMessage,
  type StoredReply,
} from '../model/transcript.ts'
import { NO_USAGE } from '../model/usage.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { ReadonlyStore } from '../readonly-store.ts'
import type { CallToConfirm } from './calls-to-confirm.ts'

export type Status = 'loading' | 'idle' | 'running' | 'awaiting-approval' | 'error'

/** A file in the composer. */
export interface DraftAttachment {
  id: string
  name: string
  description: string
  /** A document's `text` is empty until it is sent. */
  file: ChatFile
}

export interface Draft {
  text: string
  attachments: DraftAttachment[]
}

export type Decision = { approved: true; answer?: unknown } | { approved: false; reason?: string }

/** The part of a conversation that outlives the page. */
export interface PersistedState {
  /** Makes idempotency keys unique to this conversation. */
  uid: string
  title: string
  messages: StoredMessage[]
  queued: UserMessage[]
  streaming?: StoredReply
  /** Messages from outside, until a turn moves them to `messages`. Adding one needs no lock. Never empty. */
  inbox?: StoredReply[]
  /** The app's data by message id. It is kept apart, so that setting it never changes the transcript. */
  messageData?: Record<string, PlainRecord>
  isPaused?: boolean
  /** What each tab's composer holds, by the tab's id. */
  drafts: Record<string, Draft>
  usage: Required<Usage>
  error?: AgentError
  /** The person's decisions by call id, kept until the loop acts on them, possibly in another tab. */
  decisions: Record<string, Decision>
  /** Earlier calls that may have had their effect. A call that may repeat them waits for approval. */
  callsToConfirm: CallToConfirm[]
  /** The tab that runs the turn. */
  runner?: LockHolder
  /** Changes on Stop, which is how Stop reaches other tabs. */
  stopId?: string
}

export interface ConversationState extends PersistedState {
  status: Status
  approvals: Approval[]
  draft: string
  attachments: DraftAttachment[]
  progress?: ModelProgress
  isLoaded: boolean
  /** Whether this page runs a turn, or waits to. */
  isWorking: boolean
  isSaved: boolean
  saveError?: AgentError
}

/** A call of this page's turn that has asked the person. A decision made in this page goes straight to it. */
export interface Question {
  resolve(decision: Decision): void
  isDecided?: boolean
}

export interface ConversationStore<State = ConversationState> extends ReadonlyStore<State> {
  set(patch: Partial<State>): void
  /** By call id. */
  questions: Map<string, Question>
}

/** Lists even the undefined keys, so that spreading the result over a state resets them. */
export const blankConversation = (): PersistedState => ({
  uid: createId(),
  title: '',
  messages: [],
  queued: [],
  streaming: undefined,
  inbox: undefined,
  messageData: undefined,
  isPaused: undefined,
  drafts: {},
  usage: NO_USAGE,
  error: undefined,
  decisions: {},
  callsToConfirm: [],
  runner: undefined,
  stopId: undefined,
})

const isRunning = ({ isWorking, runner }: ConversationState): boolean => isWorking || !!runner

const APPROVAL_SOURCES = ['decisions', 'isPaused', 'isWorking', 'runner'] as const

/** Returns the state's own list if that is still right. */
function waitingApprovals(
  state: ConversationState,
  questions: ConversationStore['questions'],
  before?: ConversationState,
): Approval[] {
  const { messages, approvals, decisions, isPaused } = state
  // After a crash no turn is running to act on a saved decision, so its call still waits for the person.
  const isWaiting = ({ callId }: Approval): boolean =>
    !isPaused && !(isRunning(state) && (questions.get(callId)?.isDecided || Object.hasOwn(decisions, callId)))
  const calls = callsOf(messages.at(-1))
  const oldCalls = callsOf(before?.messages.at(-1))
  // A reply may have hundreds of calls, and most changes concern none that waits.
  const mayHaveChanged = (call: StoredCall, index: number): boolean =>
    call !== oldCalls[index] && [call, oldCalls[index] as StoredCall].flatMap(approvalsOfCall).some(isWaiting)
  const hasSameCalls = calls === oldCalls || (calls.length === oldCalls.length && !calls.some(mayHaveChanged))
  if (hasSameCalls && APPROVAL_SOURCES.every((name) => state[name] === before?.[name])) return approvals

  const waiting = approvalsOf(messages.at(-1)).filter(isWaiting)
  const isKnown = ({ callId, input, awaits }: Approval, index: number): boolean => {
    const known = approvals[index]
    return known?.callId === callId && known.input === input && known.awaits === awaits
  }
  return waiting.length === approvals.length && waiting.every(isKnown) ? approvals : waiting
}

function derive<State extends ConversationState>(
  state: State,
  questions: ConversationStore['questions'],
  before?: State,
): State {
  state.approvals = waitingApprovals(state, questions, before)
  if (!state.isLoaded) state.status = 'loading'
  else if (state.approvals.length) state.status = 'awaiting-approval'
  else if (isRunning(state)) state.status = 'running'
  else state.status = state.error ? 'error' : 'idle'
  return state
}

/** `status` and `approvals` are derived on every change, so that they cannot disagree with the rest. */
export function createConversationStore<Persisted extends PersistedState>(
  persisted: Persisted,
  isLoaded: boolean,
): ConversationStore<Persisted & ConversationState> {
  const questions = new Map<string, Question>()
  const { setState, ...store } = createStore<Persisted & ConversationState>(() =>
    derive(
      {
        ...persisted,
        status: 'idle',
        approvals: [],
        draft: '',
        attachments: [],
        isLoaded,
        isWorking: false,
        isSaved: false,
      },
      questions,
    ),
  )
  return {
    ...store,
    questions,
    set: (patch) => setState((state) => derive({ ...state, ...patch }, questions, state), true),
  }
}
