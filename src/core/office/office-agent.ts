import { AgentError } from '../error.ts'
import type { Agent, AgentSettings, AgentTool, AgentToolContext, LoopEvents, TurnControls } from '../loop/agent.ts'
import { runCalls } from '../loop/run-calls.ts'
import { runTurn } from '../loop/run-turn.ts'
import { type ServerToolsOptions, withServerTools } from '../loop/server-tools.ts'
import { toModelTools } from '../loop/to-model-tools.ts'
import type { AppContext } from '../loop/tool.ts'
import { memoize } from '../memoize.ts'
import { CONTEXT_RULE, today } from '../model/context-notes.ts'
import type { RequestSetup } from '../model/request.ts'
import { type RetryPolicy, withRetries } from '../model/retry.ts'
import type { Schema } from '../model/schema.ts'
import { awaitsReply, type StoredReply } from '../model/transcript.ts'
import { relayApprovals } from './approvals.ts'
import { DELEGATION, reportOf, workerAssignment } from './assignment.ts'
import type { AgentRun, Delegation } from './contract.ts'
import type { OfficeContext } from './office-context.ts'
import { type AgentConfig, type OfficeSettings, RESULT_TOOL, requireWorker } from './options.ts'
import { reminderFor, resultOf } from './result.ts'
import type { Run } from './run.ts'
import { failureOf, startHeartbeat, startStint } from './run-state.ts'
import { limitsOf, type TaskRuns } from './task-runs.ts'

const MANAGER_RULES =
  'You lead a team, and each worker is a tool. A worker sees only what you send it. Delegate independent parts in one response, so that they run at once. Check what comes back, and delegate again if something is missing.'

const WORKER_RULES =
  'Use your tools until the task is done. Then answer without calling any: that answer is all that will be read.'

/** Nobody is there to press Retry, so an agent waits out the rate limits that its adapter has not retried. */
const RATE_LIMITS: RetryPolicy = { codes: ['rate-limit'], maxRetries: 4, longestWaitMs: 60_000 }
const MAX_REMINDERS = 2

/** Halting the lead stops every worker, and leaves each delegation ready to resume. */
function failTask({ lead }: TaskRuns, error: AgentError): never {
  lead.conversation.halt(error)
  throw error
}

function checkBudget(task: TaskRuns): void {
  const { tokenBudget = Infinity } = limitsOf(task)
  const { input = 0, output = 0 } = task.summary()?.usage ?? {}
  if (input + output < tokenBudget) return
  const message = `The task has used its ${tokenBudget} tokens. Resume it with a higher "tokenBudget".`
  failTask(task, new AgentError('token-budget', message))
}

async function delegate(
  task: TaskRuns,
  worker: AgentConfig,
  input: Delegation,
  call: AgentToolContext,
): Promise<string> {
  const { run, isKnown } = task.delegationFor(call.callId)
  if (isKnown) {
    await run.load()
    call.signal.throwIfAborted()
    // A worker whose saved run cannot be read may have finished, so it is not asked again.
    const { saveError } = run.store.getState()
    if (saveError && !run.summary) failTask(task, saveError)
  }
  const running = run.start(workerAssignment(worker, input, task.lead.summary?.priority))
  const ended = await running.finally(relayApprovals(run, call))
  call.signal.throwIfAborted()
  // Another tab's Stop may reach a worker before the lead, which must not mistake the stop for a failure and go on.
  if (ended.status === 'stopped') task.lead.conversation.stop()
  if (ended.status === 'interrupted') failTask(task, failureOf(ended))
  return reportOf(ended)
}

type Delegate = (worker: AgentConfig, input: Delegation, call: AgentToolContext) => unknown

function managerTools(team: AgentConfig[], resultSchema: Schema | undefined, run: Delegate): Record<string, AgentTool> {
  const tools: Record<string, AgentTool> = {}
  for (const worker of team)
    tools[worker.slug] = {
      description: `${worker.name}: ${worker.description}`,
      parameters: DELEGATION,
      resumable: true,
      run: (input, call) => run(worker, input, call),
    }
  if (resultSchema)
    tools[RESULT_TOOL] = {
      description: 'Hands in the final result, which ends the task.',
      parameters: resultSchema,
      hidden: true,
      order: 'last',
      endsTurn: 'always',
      readOnly: true,
      run: () => 'Accepted.',
    }
  return tools
}

interface Role {
  config: AgentConfig
  settings: AgentSettings
  tools: Record<string, AgentTool>
  setup: Omit<RequestSetup, 'facts'>
}

/** An agent's prompt and tools. The proxy builds them too, for an office that it has pinned. */
export function roleOf(
  office: OfficeSettings,
  config: AgentConfig,
  resultSchema: Schema | undefined,
  run: Delegate,
): Role {
  const isManager = config === office.manager
  const { adapter, model, systemPrompt, maxIterations, contextWindow } = config
  const tools = { ...config.tools, ...(isManager && managerTools(office.team, resultSchema, run)) }
  const ending = resultSchema ? `call ${RESULT_TOOL}` : 'give the final answer without calling a tool'
  const rules = isManager ? `${MANAGER_RULES} When the task is done, ${ending}.` : WORKER_RULES
  const system = [systemPrompt, rules, CONTEXT_RULE].join('\n\n')
  return {
    config,
    tools,
    settings: { adapter: withRetries(adapter, RATE_LIMITS), maxIterations, contextWindow },
    setup: { system, tools: toModelTools(tools), isTask: true, ...(model && { model }) },
  }
}

/** What the server has said of its tools, by agent, since agents may have different adapters. */
const knownToolsOf = /* @__PURE__ */ memoize((_: OfficeContext) => new Map<string, ServerToolsOptions['known']>())

function createAnswerCheck(run: Run, isLead: boolean, resultSchema: Schema | undefined): Agent['checkAnswer'] {
  let reminders = 0
  return async (canAskAgain) => {
    const { messages } = run.store.getState()
    try {
      if (resultSchema) await resultOf(resultSchema, messages)
    } catch (thrown) {
      if (canAskAgain && reminders++ < MAX_REMINDERS) return reminderFor(messages)
      throw thrown
    }
    const last = messages.at(-1) as StoredReply
    if (last.ending === 'refused') throw new AgentError('refused', 'The model declined the task.')
    if (last.ending === 'cut-off')
      throw new AgentError('cut-off', 'The answer was cut off. Raise maxTokens on the adapter.')
    // A worker may end without text, since the manager then gets its tool results. A lead may not.
    if (!isLead || resultSchema || !awaitsReply(last)) return undefined
    const message = `${run.summary?.agentName} ended without an answer. Resume the task to ask again.`
    throw new AgentError('empty-reply', message)
  }
}

/** A manager or a worker as the loop sees it. They differ only in that some of a manager's tools are workers. */
function createOfficeAgent(task: TaskRuns, run: Run): Agent {
  const { settings, emit } = task.office
  const summary = run.summary as AgentRun
  const resultSchema = run === task.lead ? limitsOf(task).resultSchema : undefined
  const source = { taskId: run.taskId, agentName: summary.agentName }
  const agent = { type: summary.agentType as 'manager' | 'worker', name: summary.agentName }
  const facts = { Today: today() }
  // The role is rebuilt only when a render has changed the office's settings.
  const roleFor = memoize((office: OfficeSettings) => {
    const config = agent.type === 'manager' ? office.manager : requireWorker('createOffice', office.workers, agent.name)
    return roleOf(office, config, resultSchema, (...args) => delegate(task, ...args))
  })
  const role = (): Role => roleFor(settings())
  const own: Agent = {
    checkAnswer: createAnswerCheck(run, run === task.lead, resultSchema),
    createRedactor: () => task.createRedactor?.() ?? ((text) => text),
    toolsFor: () => role().tools,
    callRunner: () => runCalls,
    settings: () => role().settings,
    requestSetup() {
      checkBudget(task)
      return { facts, ...role().setup }
    },
    contextFor: () => ({ state: {}, context: settings().context as AppContext }),
    emit(event, payload) {
      if (event === 'did-reply') emit('did-reply', { ...source, message: payload as LoopEvents['did-reply'] })
      if (event === 'did-finish-tool')
        emit('did-finish-tool', { ...source, call: payload as LoopEvents['did-finish-tool'] })
      if (event === 'did-fail-tool') emit('did-fail-tool', { ...source, ...(payload as LoopEvents['did-fail-tool']) })
    },
  }
  const known = knownToolsOf(task.office).get(agent.name) ?? {}
  knownToolsOf(task.office).set(agent.name, known)
  const origin = (): ReturnType<ServerToolsOptions['origin']> => ({ conversationId: summary.id, agent })
  return withServerTools(own, { origin, known, restricted: role().config.restrictedOnServer })
}

export function runAgentTurn(task: TaskRuns, run: Run, turn: TurnControls): Promise<void> {
  const { office, lead } = task
  if (run === lead)
    turn.signal.addEventListener('abort', () => {
      for (const other of task.runs()) if (other !== lead && other.store.getState().isWorking) other.conversation.stop()
    })
  return office.enqueue(run.summary as AgentRun, turn.signal, async () => {
    const agent = createOfficeAgent(task, run)
    startStint(run.store, turn.signal)
    if (office.memory && run === lead) startHeartbeat(run.store, turn.signal)
    await runTurn({ ...turn, agent })
    turn.signal.throwIfAborted()
    run.store.set({ hasAnswered: true })
  })
}
