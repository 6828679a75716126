import { AgentError } from '../error.ts'
import type { Emit } from '../events.ts'
import { createId } from '../id.ts'
import type { LoopEvents } from '../loop/agent.ts'
import { type Conversation, createConversation, type TurnRunner } from '../loop/conversation.ts'
import { blankConversation, type ConversationStore, createConversationStore } from '../loop/conversation-state.ts'
import type { ConversationKey, Memory } from '../memory/memory.ts'
import { createSaving } from '../memory/saving.ts'
import { awaitsReply } from '../model/message.ts'
import type { MaybePromise } from '../waiting.ts'
import type { AgentRun, Assignment, RunLastingState, RunState, RunStatus } from './contract.ts'

/** One agent's conversation about one assignment. */
export interface Run {
  store: ConversationStore<RunState>
  conversation: Conversation
  load(): Promise<void> | undefined
  /** Starts the assignment or carries it on, unless it is complete. It never rejects: see `summary`. */
  drive(assignment?: Assignment): Promise<unknown>
  /** Absent until there is an assignment. It is the same object until something in it changes. */
  summary(): AgentRun | undefined
  close(): Promise<void> | undefined
}

export interface RunOptions {
  key: ConversationKey
  parentId?: string
  origin?: AgentRun['origin']
  memory?: () => MaybePromise<Memory>
  takeTurn: TurnRunner
  emit: Emit<LoopEvents>
}

function statusOf({ status, error, startedAt, endedAt, hasAnswered, stopId }: RunState): RunStatus {
  if (status === 'awaiting-approval') return status
  if (status === 'running' || status === 'loading') return startedAt && !endedAt ? 'running' : 'queued'
  if (error)
    return error.code === 'interrupted' || error.code === 'max-iterations' || error.code === 'token-budget'
      ? error.code
      : 'failed'
  if (hasAnswered) return 'complete'
  return stopId ? 'stopped' : 'interrupted'
}

export function createRun({ key, parentId, origin, memory, takeTurn, emit }: RunOptions): Run {
  const opening: RunLastingState = {
    ...blankConversation(),
    assignment: undefined,
    startedAt: undefined,
    endedAt: undefined,
    hasAnswered: undefined,
  }
  const store = createConversationStore(opening, !memory)
  const { getState, set } = store
  const label = (): Assignment & { parentId?: string } => ({ ...(getState().assignment as Assignment), parentId })
  const saving =
    memory && createSaving({ key, label, store, opening: () => opening, halt: () => conversation.halt() }, memory)
  const conversation = createConversation(store, takeTurn, emit, saving)
  let summary: AgentRun | undefined

  /** Deals with a last reply that is no tool call: it is the answer if it is whole, and is asked for again if not. */
  function prepare(): void {
    const { messages } = getState()
    const last = messages.at(-1)
    if (last?.role !== 'assistant' || awaitsReply(last)) return
    if (last.ending) set({ messages: messages.with(-1, { ...last, ending: 'failed' }) })
    else set({ hasAnswered: true })
  }

  return {
    store,
    conversation,
    load: () => saving?.load(),
    async drive(given) {
      const { assignment = given, messages, queued, hasAnswered, isWorking } = getState()
      if (!assignment || (hasAnswered && !isWorking)) return
      if (messages.length || queued.length) return conversation.resume(prepare).catch(() => {})
      const { title, description, priority, agentType } = assignment
      const heading = `${title}${priority === 'medium' ? '' : ` (priority: ${priority})`}\n\n`
      const text = agentType === 'manager' && !description.startsWith(title) ? heading + description : description
      set({ assignment, title })
      return conversation.send({ id: createId(), role: 'user', text, createdAt: Date.now() }).catch(() => {})
    },
    summary() {
      const state = getState()
      const { assignment, startedAt, endedAt, usage, error } = state
      if (!assignment) return undefined
      const fresh = {
        ...assignment,
        id: key.id,
        origin,
        status: statusOf(state),
        startedAt,
        endedAt,
        usage,
        error,
        store,
      }
      if (!summary || Object.entries(fresh).some(([name, part]) => summary?.[name as keyof AgentRun] !== part))
        summary = fresh
      return summary
    },
    close() {
      conversation.leave()
      return saving?.close()
    },
  }
}

/** Why a run that has ended is not complete. */
export const failureOf = ({ status, error }: AgentRun): AgentError =>
  error ??
  new AgentError(status === 'stopped' ? 'stopped' : 'interrupted', `The task was ${status}. Resume it to carry on.`)
