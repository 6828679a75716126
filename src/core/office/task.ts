import { AgentError } from '../error.ts'
import type { Emit } from '../events.ts'
import type { DelegatingContext, LoopEvents, Turn } from '../loop/agent.ts'
import { runTurn } from '../loop/run-turn.ts'
import type { Memory } from '../memory/memory.ts'
import type { Usage } from '../model/adapter.ts'
import { type AssistantMessage, callsOf, type Message } from '../model/message.ts'
import type { Schema } from '../model/schema.ts'
import { addUsage, NO_USAGE } from '../model/usage.ts'
import { fingerprint } from '../plain-data.ts'
import type { MaybePromise } from '../waiting.ts'
import type { AgentRun, Assignment, Delegation, OfficeEvents, OfficeTask, TaskLimits } from './contract.ts'
import { describeDelegation, findingsOf } from './delegation.ts'
import { createOfficeAgent } from './office-agent.ts'
import type { Employee, OfficeSettings } from './options.ts'
import { contentOf, runToResult } from './result.ts'
import { createRun, failureOf, type Run } from './run.ts'

/** What a task needs of its office. */
export interface Premises {
  scope: string
  /** The start of the id of each of the office's conversations. */
  prefix: string
  memory?: () => MaybePromise<Memory>
  settings(): OfficeSettings
  /** Runs `work` when there is room for one more agent of its type. */
  admit(assignment: Assignment, signal: AbortSignal, work: () => Promise<void>): Promise<void>
  didChange(): void
  emit: Emit<OfficeEvents>
}

/** A lead agent and all that it has delegated. */
export interface Task {
  lead: Run
  /** Limits given for this task in this page, which come before the stored and the office's own. */
  limits: TaskLimits<Schema | undefined>
  /** How often the task has been stopped, for whoever has waited for it to load. */
  stops: number
  runs(): Run[]
  load(): Promise<unknown>
  resultSchema(): Schema | undefined
  /** It is the same object until something in it changes. */
  summary(): OfficeTask | undefined
  stop(): void
  close(): Promise<unknown>
}

export function createTask(
  taskId: string,
  { scope, prefix, memory, settings, admit, didChange, emit }: Premises,
): Task {
  const leadId = prefix + encodeURIComponent(taskId)
  const delegations = new Map<string, Run>()
  let summary: OfficeTask | undefined
  let isStale = true

  const runs = (): Run[] => [lead, ...delegations.values()]
  const usageOf = (): Required<Usage> =>
    runs().reduce((total, run) => addUsage(total, run.store.getState().usage), NO_USAGE)
  const resultSchema = (): Schema | undefined =>
    lead.summary()?.agentType === 'manager' ? (task.limits.resultSchema ?? settings().resultSchema) : undefined

  function checkBudget(): void {
    const budget = task.limits.tokenBudget ?? lead.summary()?.tokenBudget ?? settings().tokenBudget
    if (!budget) return
    const { input, output } = usageOf()
    if (input + output < budget) return
    const error = new AgentError(
      'token-budget',
      `The task has used its ${budget} tokens. Resume it with a higher "tokenBudget".`,
    )
    // Halting the lead stops every worker, and leaves each delegation ready to resume.
    lead.conversation.halt(error)
    throw error
  }

  async function delegate(
    worker: Employee,
    delegation: Delegation,
    { callId, signal }: DelegatingContext,
  ): Promise<string> {
    const run = delegationOf(lead.store.getState().messages.at(-1) as Message, callId)
    await run.load()
    signal.throwIfAborted()
    const stop = (): unknown => run.store.getState().isWorking && run.conversation.stop()
    signal.addEventListener('abort', stop)
    const { priority } = lead.summary() as AgentRun
    await run.drive({
      ...describeDelegation(delegation),
      agentType: 'worker',
      agentName: worker.name,
      priority,
      createdAt: Date.now(),
    })
    signal.removeEventListener('abort', stop)
    const ended = run.summary() as AgentRun
    const { messages } = run.store.getState()
    if (ended.status === 'complete') return contentOf(messages)
    const cause = failureOf(ended)
    throw new AgentError(cause.code, `${worker.name} did not finish: ${cause.message}${findingsOf(messages)}`, {
      cause,
    })
  }

  function open(id: string, origin?: AgentRun['origin']): Run {
    const tell: Emit<LoopEvents> = (event, payload) => {
      const source = { taskId, agentName: run.summary()?.agentName as string }
      const told = payload as never
      if (event === 'did-reply') emit('did-reply', { ...source, message: told })
      if (event === 'did-finish-tool') emit('did-finish-tool', { ...source, call: told })
      if (event === 'did-fail-tool') emit('did-fail-tool', { ...source, ...(payload as LoopEvents['did-fail-tool']) })
    }

    function takeTurn(started: Omit<Turn, 'agent'>): Promise<void> {
      const { getState, set } = run.store
      const assignment = getState().assignment as Assignment
      const schema = origin ? undefined : resultSchema()
      const turn = {
        ...started,
        agent: createOfficeAgent({ settings, assignment, resultSchema: schema, checkBudget, delegate, emit: tell }),
      }
      return admit(assignment, turn.signal, async () => {
        const end = (): void => set({ endedAt: Date.now() })
        set({ startedAt: getState().startedAt ?? Date.now(), endedAt: undefined, hasAnswered: false })
        turn.signal.addEventListener('abort', end)
        await (schema ? runToResult(turn, schema) : runTurn(turn))
        turn.signal.throwIfAborted()
        const { ending } = getState().messages.at(-1) as AssistantMessage
        if (ending === 'cut-off' || ending === 'refused')
          throw new AgentError(
            ending,
            ending === 'refused'
              ? 'The model declined the task.'
              : 'The answer was cut off. Raise maxTokens on the adapter.',
          )
        set({ hasAnswered: true })
      })
    }

    const run = createRun({ key: { scope, id }, parentId: origin && leadId, origin, memory, takeTurn, emit: tell })
    let shown = run.summary()
    run.store.subscribe((state, before) => {
      if (!origin && state.messages !== before.messages && memory) followDelegations(state.messages, before.messages)
      if (shown === run.summary() && state.approvals === before.approvals && state.saveError === before.saveError)
        return
      shown = run.summary()
      isStale = true
      didChange()
    })
    return run
  }

  /** A delegation's id follows from its call, so any tab can find it from the manager's transcript alone. */
  function delegationOf({ id: messageId }: Message, callId: string): Run {
    const id = `${leadId}/${messageId}-${fingerprint(callId)}`
    const run = delegations.get(id) ?? open(id, { messageId, callId })
    delegations.set(id, run)
    return run
  }

  function followDelegations(messages: Message[], before: Message[]): void {
    for (const message of messages.slice(Math.max(before.length - 1, 0)))
      for (const call of callsOf(message)) if (call.resumable && call.key) void delegationOf(message, call.id).load()
  }

  const lead = open(leadId)
  const task: Task = {
    lead,
    limits: {},
    stops: 0,
    runs,
    resultSchema,
    load: async () => Promise.resolve(lead.load()).then(() => Promise.all(runs().map((run) => run.load()))),
    summary() {
      if (!isStale) return summary
      isStale = false
      const [first, ...others] = runs().map((run) => run.summary())
      const started = others.filter((run) => run !== undefined)
      const isWaiting = first?.status === 'running' && started.some(({ status }) => status === 'awaiting-approval')
      summary = first && {
        id: taskId,
        title: first.title,
        description: first.description,
        priority: first.priority,
        startedAt: first.startedAt,
        endedAt: first.endedAt,
        error: first.error,
        status: isWaiting ? 'awaiting-approval' : first.status,
        content: contentOf(lead.store.getState().messages),
        usage: usageOf(),
        lead: first,
        delegations: started,
      }
      return summary
    },
    stop() {
      task.stops++
      for (const run of runs()) run.conversation.stop()
    },
    // Workers leave first, so that the lead's leaving does not stop them and cancel what they wait for.
    close: () =>
      Promise.all(
        runs()
          .toReversed()
          .map((run) => run.close()),
      ),
  }
  return task
}
