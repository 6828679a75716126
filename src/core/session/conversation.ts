import { type AgentError, toAgentError } from '../error.ts'
import { createId } from '../id.ts'
import type { TurnControls } from '../loop/agent.ts'
import type { ConversationState, ConversationStore, Decision, PersistedState } from '../loop/conversation-state.ts'
import { endTurn, recover, reopen } from '../loop/end-turn.ts'
import type { Saver } from '../memory/saver.ts'
import type { UserMessage } from '../model/message.ts'
import { awaitsReply, callsOf, isFromOutside, isOpen } from '../model/transcript.ts'
import type { MaybePromise } from '../promises.ts'
import { keepOwnDecisions } from './own-decisions.ts'
import { createWaiters, type Waiters } from './waiters.ts'

/** Runs the turns of one conversation, one at a time. Its promises resolve to the last reply's text. */
export interface Conversation {
  /** Messages are sent in the order of the calls, even if an earlier message is still being prepared. */
  send(message: MaybePromise<UserMessage>, onReply?: (text: string) => void): Promise<string>
  /**
   * Continues the last turn, then sends the queue. `prepare` may rewrite the transcript first. With `speaks`, the model
   * is asked even if no message waits for a reply.
   */
  resume(prepare?: () => void, speaks?: boolean): Promise<string>
  /** Has the model speak unprompted: at the running turn's next request, or else in a new turn. */
  speak(): Promise<string>
  decide(callId: string, decision: Decision): boolean
  unqueue(messageId: string): void
  /** Stops the turn in every tab. `replacement` is set in the same change, so a subscriber sees both at once. */
  stop(replacement?: Partial<ConversationState>): void
  /** Stops the turn in this page only. With an error, the promises that wait for the turn reject. */
  halt(error?: AgentError): void
  /** Gives up this page's turn as a reload would: calls that wait for the person keep waiting. */
  leave(): void
}

export type TurnRunner = (turn: TurnControls) => MaybePromise<void>

/** Whether the app has asked the model to speak unprompted. The transcript does not show that. */
interface Unprompted {
  isDue: boolean
  /** The last request was unprompted, so Retry must repeat it although no message waits for a reply. */
  wasLast: boolean
}

interface TurnContext {
  store: ConversationStore
  run: TurnRunner
  /** Moves messages from outside into the transcript, unless the signal has aborted by then. */
  emptyInbox?(signal: AbortSignal): MaybePromise<void>
  saver?: Saver
  didFail?(error: AgentError): void
  waiters: Waiters
  unprompted: Unprompted
}

async function takeTurn(context: TurnContext, signal: AbortSignal, messageId?: string): Promise<void> {
  const { store, run, saver, waiters, unprompted } = context
  do {
    signal.throwIfAborted()
    store.set({ error: undefined })
    await run({
      store,
      signal,
      save: () => saver?.flush(),
      mayRunElsewhere: (replyId, callId) => !!saver?.mayRunElsewhere(replyId, callId),
      mustSpeak: () => unprompted.isDue,
      willRequest() {
        unprompted.wasLast = unprompted.isDue
        unprompted.isDue = false
      },
      onReply: (reply) => waiters.notifyReply(messageId, reply.text),
    })
    // A turn shows as over only once it is saved, so a reload at that moment loses none of it.
    if (saver) await saver.flush()
  } while (unprompted.isDue)
}

/**
 * Makes a function that finds the next message for this page to answer, once it has the turn lock. Another tab's
 * message is left to that tab, which has its own facts and tools, and is waiting for the lock. Messages that were ahead
 * of this page's own are answered here, because whoever had the lock left them behind.
 */
function createQueueReader({ store, waiters }: TurnContext): () => UserMessage | undefined {
  const ids = store.getState().queued.map(({ id }) => id)
  const firstOwn = ids.findIndex(waiters.has)
  const leftBehind = firstOwn < 0 ? ids : ids.slice(0, firstOwn)
  return () => store.getState().queued.find(({ id }) => waiters.has(id) || leftBehind.includes(id))
}

async function runTurns(
  context: TurnContext,
  signal: AbortSignal,
  isUnanswered: (() => boolean) | undefined,
  didEnd: () => void,
): Promise<void> {
  const { store, saver, waiters, unprompted, emptyInbox } = context
  const { getState, set } = store
  if (saver) await saver.claim(signal)
  signal.throwIfAborted()
  const hasTurn = isUnanswered?.() || unprompted.isDue || callsOf(getState().messages.at(-1)).some(isOpen)
  const nextMessage = createQueueReader(context)
  if (hasTurn) await takeTurn(context, signal)
  // If no promise in this page waits, the queue is left to the tab that filled it, since this page may soon close.
  while (!signal.aborted && nextMessage() && !waiters.isEmpty()) {
    // A message is saved before it is shown as sent.
    if (saver) await saver.flush()
    if (getState().inbox) await emptyInbox?.(signal)
    const { messages, queued } = getState()
    const next = nextMessage()
    if (signal.aborted || !next) break
    set({ messages: messages.concat(next), queued: queued.toSpliced(queued.indexOf(next), 1) })
    await takeTurn(context, signal, next.id)
    if (getState().queued.length) waiters.settle(getState().messages, next.id)
  }
  if (!signal.aborted) didEnd()
}

/** Prepares an unfinished turn to continue, and returns whether the model has anything to answer. */
function reopenTurn({ store, unprompted }: TurnContext, prepare?: () => void, speaks = false): boolean {
  prepare?.()
  const { messages, queued, isPaused } = store.getState()
  if (isPaused) return false
  const last = messages.findLast((message) => !isFromOutside(message))
  // A person who stopped a reply and then wrote more wants that message sent, not the same reply again.
  if (last?.role === 'assistant' && last.ending === 'stopped' && queued.length) return false
  unprompted.isDue ||= unprompted.wasLast || (speaks && !awaitsReply(last))
  const reopened = reopen(messages, !queued.length)
  store.set({ messages: reopened })
  return reopened !== messages || awaitsReply(last)
}

type Send = (message: UserMessage) => Promise<string>

/** Makes a function that sends messages in the order of its calls, even if some messages are still promises. */
function createMessageOrder(): (message: MaybePromise<UserMessage>, send: Send) => Promise<string> {
  let backlog: Promise<unknown> | undefined
  return (message, send) => {
    if (!backlog && !(message instanceof Promise)) return send(message)
    const ready = Promise.allSettled([backlog, message]).then(() => message)
    const result = ready.then(send)
    const sent: Promise<unknown> = Promise.allSettled([ready]).then(() => {
      if (backlog === sent) backlog = undefined
    })
    backlog = sent
    return result
  }
}

export function createConversation(options: Omit<TurnContext, 'waiters' | 'unprompted'>): Conversation {
  const { store, saver, didFail } = options
  const { getState, set } = store
  const waiters = createWaiters(() => saver?.flush())
  const ownDecisions = keepOwnDecisions(store)
  const inOrder = createMessageOrder()
  const unprompted: Unprompted = { isDue: false, wasLast: false }
  const context: TurnContext = { ...options, waiters, unprompted }
  let controller: AbortController | undefined
  let stopCount = 0

  function end(
    conclude: (state: PersistedState) => Partial<PersistedState>,
    error?: AgentError,
    replacement?: Partial<ConversationState>,
  ): void {
    controller?.abort()
    controller = undefined
    ownDecisions.clear()
    unprompted.wasLast = !!error && (unprompted.wasLast || unprompted.isDue)
    unprompted.isDue = false
    const ownsTurn = !getState().runner || saver?.isRunner()
    const conclusion = ownsTurn ? { ...conclude(getState()), runner: undefined } : undefined
    // The lock is released before the store changes, because a subscriber may start the next turn at once.
    saver?.release()
    waiters.settle(conclusion?.messages ?? getState().messages, undefined, error)
    set({ ...conclusion, isWorking: false, ...replacement, progress: undefined, ...(error && { error }) })
    if (error) didFail?.(error)
  }

  const halt = (error?: AgentError, replacement?: Partial<ConversationState>): void =>
    end((state) => endTurn(state, error ? 'failed' : 'stopped'), error, replacement)

  function start(result: Promise<string>, isUnanswered?: () => boolean): Promise<string> {
    if (controller) return result
    controller = new AbortController()
    const { signal } = controller
    set({ isWorking: true, error: undefined })
    runTurns(context, signal, isUnanswered, halt).catch((thrown) => {
      if (!signal.aborted) halt(toAgentError(thrown, 'provider-error'))
    })
    return result
  }

  return {
    halt,
    leave: () => controller && end(recover),
    send(message, onReply) {
      const stopsBefore = stopCount
      return inOrder(message, async (ready) => {
        set({ queued: getState().queued.concat(ready) })
        void saver?.flush()
        // A Stop that came while the message's files were being prepared leaves it unsent.
        return stopCount === stopsBefore ? start(waiters.add(ready.id, onReply)) : ''
      })
    },
    unqueue(messageId) {
      const { messages, queued } = getState()
      if (!queued.some(({ id }) => id === messageId)) return
      set({ queued: queued.filter(({ id }) => id !== messageId) })
      waiters.settle(messages, messageId)
    },
    resume: (prepare, speaks) => start(waiters.add(), () => reopenTurn(context, prepare, speaks)),
    speak() {
      unprompted.isDue = true
      return start(waiters.add())
    },
    decide(callId, decision) {
      const { approvals, decisions } = getState()
      const index = approvals.findIndex((waiting) => waiting.callId === callId)
      const approval = approvals[index]
      if (!approval) return false
      // A decision is saved only for another tab to act on. The tab that runs the turn saves the outcome instead.
      const isForOtherTab = !!saver && !saver.isRunner()
      if (isForOtherTab) ownDecisions.add(approval, decision)
      const question = !isForOtherTab && store.questions.get(callId)
      if (question) {
        question.isDecided = true
        question.resolve(decision)
        set({ approvals: approvals.toSpliced(index, 1), error: undefined })
      } else set({ decisions: { ...decisions, [callId]: decision }, error: undefined })
      if (isForOtherTab) void saver.flush()
      // After a reload no turn is running to act on the decision. A failure is in the store's `error`.
      start(waiters.add()).catch(() => {})
      return true
    },
    stop(replacement) {
      stopCount++
      // With nothing to stop, the state stays as it is, so that an unused conversation is not saved.
      const { status } = getState()
      if (controller || status === 'running' || status === 'awaiting-approval') set({ stopId: createId() })
      halt(undefined, replacement)
    },
  }
}
