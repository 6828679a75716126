import type { Emit } from '../events.ts'
import type { Agent, AgentTool, DelegatingContext, LoopEvents } from '../loop/agent.ts'
import { offerTools } from '../loop/tool.ts'
import { CONTEXT_RULE, today } from '../model/briefing.ts'
import type { Schema } from '../model/schema.ts'
import { demand } from '../setup.ts'
import { withBackOff } from './back-off.ts'
import type { Assignment, Delegation } from './contract.ts'
import { DELEGATION } from './delegation.ts'
import { type Employee, findWorker, type OfficeSettings, RESULT_TOOL } from './options.ts'

const MANAGER_RULES =
  'You lead a team, and each worker is a tool. A worker sees only what you send it. Delegate independent parts in one response, so that they run at once. Check what comes back, and delegate again if something is missing.'

const WORKER_RULES =
  'Use your tools until the task is done. Then answer without calling any: that answer is all that will be read.'

export interface Desk {
  settings(): OfficeSettings
  assignment: Assignment
  resultSchema?: Schema
  /** Throws if no more requests may leave. */
  checkBudget(): void
  delegate(worker: Employee, delegation: Delegation, context: DelegatingContext): Promise<string>
  emit: Emit<LoopEvents>
}

/** A manager or a worker as the loop sees it. All that sets a manager apart is that some of its tools are workers. */
export function createOfficeAgent({ settings, assignment, resultSchema, checkBudget, delegate, emit }: Desk): Agent {
  const isManager = assignment.agentType === 'manager'

  function employee(): Employee {
    const { manager, workers } = settings()
    const found = isManager ? manager : findWorker(workers, assignment.agentName)
    demand(
      found,
      'createOffice',
      `there is no worker "${assignment.agentName}". The workers are: ${workers.map(({ name }) => name).join(', ')}.`,
    )
    return found
  }

  function toolsFor(): Record<string, AgentTool> {
    const tools: Record<string, AgentTool> = { ...employee().tools }
    if (!isManager) return tools
    for (const worker of settings().team)
      tools[worker.slug] = {
        description: `${worker.name}: ${worker.description}`,
        parameters: DELEGATION,
        resumable: true,
        run: (delegation, context) => delegate(worker, delegation, context),
      }
    if (resultSchema)
      tools[RESULT_TOOL] = {
        description: 'Hands in the final result, which ends the task.',
        parameters: resultSchema,
        builtIn: 'last',
        run: () => 'Accepted.',
      }
    return tools
  }

  return {
    emit,
    toolsFor,
    settings() {
      const { adapter, maxIterations, contextWindow } = employee()
      return { adapter: withBackOff(adapter), maxIterations, contextWindow }
    },
    brief() {
      checkBudget()
      const { systemPrompt, model } = employee()
      const ending = resultSchema
        ? `When the task is done, call ${RESULT_TOOL}.`
        : 'When the task is done, give the final answer without calling a tool.'
      return {
        system: [systemPrompt, isManager ? `${MANAGER_RULES} ${ending}` : WORKER_RULES, CONTEXT_RULE].join('\n\n'),
        tools: offerTools(toolsFor()),
        ...(model && { model }),
        facts: { Today: today() },
      }
    },
    contextFor: () => ({ state: {}, context: settings().context }),
  }
}
