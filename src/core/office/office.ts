import PQueue from 'p-queue'
import { createStore } from 'zustand/vanilla'
import { AgentError, toAgentError } from '../error.ts'
import { createEvents } from '../events.ts'
import { createId } from '../id.ts'
import type { Decision } from '../loop/conversation-state.ts'
import { exportConversation } from '../memory/manage.ts'
import { DEFAULT_SCOPE, type Memory } from '../memory/memory.ts'
import type { Schema } from '../model/schema.ts'
import { NO_USAGE } from '../model/usage.ts'
import { checkOptions, demand } from '../setup.ts'
import type { MaybePromise } from '../waiting.ts'
import { createApprovalQueue } from './approvals.ts'
import { toTool } from './as-tool.ts'
import type {
  Assignment,
  Office,
  OfficeEvents,
  OfficeOptions,
  OfficeState,
  TaskLimits,
  TaskResult,
} from './contract.ts'
import { describeDelegation } from './delegation.ts'
import { checkLimits, findWorker, type OfficeSettings, toOfficeSettings } from './options.ts'
import { resultOf } from './result.ts'
import { failureOf } from './run.ts'
import { createTask, type Premises, type Task } from './task.ts'

/** Older tasks stay in memory, where `resume` and queries still find them. */
const MAX_PAST_TASKS = 50
const PRIORITIES = ['low', 'medium', 'high']

export const createOffice = <S extends Schema | undefined = undefined>(options: OfficeOptions<S>): Office<S> => {
  const settings = toOfficeSettings(options)
  return assembleOffice(() => settings).office as Office<S>
}

/** `leave` closes the office but not its memory, which others in the page may be using. */
export function assembleOffice(
  settings: () => OfficeSettings,
  defaultMemory?: () => Promise<Memory>,
): { office: Office; leave(): Promise<void> } {
  const { manager, id = manager.name, scope = DEFAULT_SCOPE, memory: given } = settings()
  const memory = given ? (): MaybePromise<Memory> => given : defaultMemory
  const prefix = `office/${encodeURIComponent(id)}/`
  const { setState, ...store } = createStore<OfficeState>(() => ({ tasks: [], approvals: [], isLoaded: !memory }))
  const { on, emit } = createEvents<OfficeEvents>()
  const approvalQueue = createApprovalQueue()
  const queues = { manager: new PQueue(), worker: new PQueue() }
  const tasks = new Map<string, Task>()
  /** How many callers wait for each task, which keeps it from being put away. */
  const awaited = new Map<Task, number>()
  let loading: Promise<void> | undefined
  let loadError: AgentError | undefined
  let unsubscribe: (() => void) | undefined

  function didChange(): void {
    const { approvals, added } = approvalQueue.gather(tasks)
    const all = [...tasks.values()]
    const summaries = all.flatMap((task) => task.summary() ?? []).sort((a, b) => a.lead.createdAt - b.lead.createdAt)
    const unsaved = all.flatMap((task) => task.runs()).find((run) => run.store.getState().saveError)
    setState({ tasks: summaries, approvals, saveError: unsaved?.store.getState().saveError ?? loadError })
    for (const approval of added) emit('did-request-approval', approval)
  }

  const premises: Premises = {
    scope,
    prefix,
    memory,
    settings,
    didChange,
    emit,
    admit({ agentType, priority }, signal, work) {
      queues[agentType].concurrency = settings().concurrency
      return queues[agentType].add(work, { priority: PRIORITIES.indexOf(priority), signal })
    },
  }

  function taskOf(taskId: string): Task {
    const task = tasks.get(taskId) ?? createTask(taskId, premises)
    tasks.set(taskId, task)
    return task
  }

  function putAway(): void {
    const isPast = (task: Task): boolean =>
      !awaited.has(task) &&
      task
        .runs()
        .every(({ store: run }) => ['idle', 'error'].includes(run.getState().status) && !run.getState().saveError)
    const past = [...tasks].filter(([, task]) => isPast(task)).slice(0, -MAX_PAST_TASKS)
    for (const [taskId, task] of past) if (tasks.delete(taskId)) void task.close()
    if (past.length) didChange()
  }

  async function loadTasks(open: () => MaybePromise<Memory>): Promise<void> {
    const taskIdOf = (conversationId = ''): string | undefined =>
      conversationId.startsWith(prefix) && !conversationId.includes('/', prefix.length)
        ? decodeURIComponent(conversationId.slice(prefix.length))
        : undefined
    try {
      const opened = await open()
      unsubscribe ??= opened.subscribe?.(scope, ({ id: changed, revision }) => {
        const taskId = revision && taskIdOf(changed)
        if (taskId && !tasks.has(taskId)) void taskOf(taskId).load().then(putAway)
      })
      const stored = (await opened.queryConversations({ scope })).flatMap(
        (conversation) => taskIdOf(conversation.id) ?? [],
      )
      await Promise.all(
        stored
          .slice(0, MAX_PAST_TASKS)
          .toReversed()
          .map((taskId) => taskOf(taskId).load()),
      )
      loadError = undefined
    } catch (thrown) {
      loading = undefined
      loadError = toAgentError(thrown, 'storage-unavailable')
    }
    setState({ isLoaded: true })
    didChange()
  }

  async function work(
    taskId: string,
    task: Task,
    assignment: Assignment | undefined,
    isNew: boolean,
  ): Promise<TaskResult<unknown>> {
    const { stops } = task
    // A new task need not wait, and so is in the store by the time that `executeTask` returns.
    if (!isNew && memory) await task.load()
    if (stops === task.stops) {
      const driving = task.lead.drive(assignment)
      if (task.summary()) emit('did-start-task', { taskId })
      await driving
    }
    const summary = task.summary()
    if (!summary)
      throw stops === task.stops
        ? new AgentError('invalid-input', `There is no task "${taskId}".`)
        : new AgentError('stopped', 'The task was stopped before it began.')
    const { content, usage, status, lead } = summary
    if (status !== 'complete')
      return { taskId, content, usage, success: false, status: status as 'failed', error: failureOf(lead) }
    const schema = task.resultSchema()
    const result = schema && (await resultOf(schema, lead.store.getState().messages))
    return { taskId, content, usage, success: true, status, result }
  }

  /** `prepare` checks the caller's input, and gives the assignment unless the task is only being resumed. */
  async function execute(
    given: string | undefined,
    limits: TaskLimits<Schema | undefined>,
    prepare: () => Assignment | undefined,
  ): Promise<never> {
    const taskId = given ?? createId()
    let task: Task | undefined
    let result: TaskResult<unknown>
    try {
      const assignment = prepare()
      checkLimits('executeTask', limits)
      task = taskOf(taskId)
      task.limits = {
        resultSchema: limits.resultSchema ?? task.limits.resultSchema,
        tokenBudget: limits.tokenBudget ?? task.limits.tokenBudget,
      }
      awaited.set(task, (awaited.get(task) ?? 0) + 1)
      result = await work(taskId, task, assignment, !given)
    } catch (thrown) {
      const error = toAgentError(thrown, 'invalid-state')
      result = {
        taskId,
        content: '',
        usage: NO_USAGE,
        success: false,
        status: error.code === 'stopped' ? 'stopped' : 'failed',
        error,
      }
    }
    const others = task && (awaited.get(task) as number) - 1
    if (others) awaited.set(task as Task, others)
    else {
      awaited.delete(task as Task)
      emit('did-finish-task', result)
    }
    putAway()
    return result as never
  }

  async function decide(callId: string, decision: Decision): Promise<boolean> {
    if (!store.getState().approvals.some((approval) => approval.callId === callId)) await office.ready
    const taskId = approvalQueue.decide(callId, decision)
    // After a reload nobody is waiting for the agent's answer, until its task is resumed.
    if (taskId && !awaited.has(taskOf(taskId))) void office.resume(taskId)
    return !!taskId
  }

  async function leave(): Promise<void> {
    const closing = [...tasks.values()].map((task) => task.close())
    await loading
    unsubscribe?.()
    await Promise.all([...closing, ...[...tasks.values()].map((task) => task.close())])
    tasks.clear()
    loading = unsubscribe = undefined
  }

  const office: Office = {
    on,
    store,
    get ready() {
      loading ??= memory ? loadTasks(memory) : Promise.resolve()
      return loading
    },
    executeTask: (input) =>
      execute(input?.id, input, () => {
        checkOptions('executeTask', input, 'title! description! priority id resultSchema tokenBudget#')
        const { title, description, priority = 'medium', tokenBudget } = input
        demand(PRIORITIES.includes(priority), 'executeTask', '"priority" must be low, medium or high.')
        return {
          agentType: 'manager',
          agentName: settings().manager.name,
          title,
          description,
          priority,
          tokenBudget,
          createdAt: Date.now(),
        }
      }),
    callWorker: (name, delegation) =>
      execute(undefined, {}, () => {
        checkOptions('callWorker', delegation, 'task! context')
        const agentName = findWorker(settings().workers, name)?.name
        demand(
          agentName,
          'callWorker',
          `there is no worker "${name}". The workers are: ${settings()
            .workers.map((worker) => worker.name)
            .join(', ')}.`,
        )
        return {
          ...describeDelegation(delegation),
          agentType: 'worker',
          agentName,
          priority: 'medium',
          createdAt: Date.now(),
        }
      }),
    resume: (taskId, limits = {}) =>
      execute(`${taskId}`, limits, () => void checkOptions('resume', limits, 'resultSchema tokenBudget#')),
    stop(taskId) {
      for (const [known, task] of tasks) if (taskId === undefined || taskId === known) task.stop()
    },
    getApprovals: () => store.getState().approvals,
    approve: (callId) => decide(callId, { approved: true }),
    deny: (callId, reason) => decide(callId, { approved: false, reason }),
    asTool: ({ description = settings().manager.description } = {}) => toTool(office, description),
    getMemory() {
      demand(memory, 'getMemory', 'this office has no "memory". Pass one to createOffice, such as inMemory().')
      return {
        queryConversations: async (query) => (await memory()).queryConversations({ ...query, scope }),
        getConversation: async (conversationId) => exportConversation(await memory(), { scope, id: conversationId }),
        getStats: async () => (await memory()).getStats(scope),
        close: async () => (await memory()).close(),
      }
    },
    async close() {
      await leave()
      await (await memory?.())?.close()
    },
  }
  return { office, leave }
}
