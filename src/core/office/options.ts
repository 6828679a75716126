import { checkTools, type Tools, tool } from '../loop/tool.ts'
import type { Adapter } from '../model/adapter.ts'
import type { Schema } from '../model/schema.ts'
import { checkAdapter, checkOptions, demand } from '../setup.ts'
import type { ManagerOptions, OfficeOptions, TaskLimits } from './contract.ts'

export const RESULT_TOOL = 'submit_result'

/** An agent's options, checked, with its defaults filled in and its restricted tools gone. */
export interface Employee extends ManagerOptions {
  slug: string
  adapter: Adapter
  tools: Tools
  maxIterations: number
}

export interface OfficeSettings extends Omit<OfficeOptions<Schema | undefined>, 'manager' | 'workers'> {
  manager: Employee
  workers: Employee[]
  /** The workers that the manager may delegate to. */
  team: Employee[]
  concurrency: number
}

const AGENT_OPTIONS =
  'name! description! systemPrompt! adapter model tools restrictedTools maxIterations# contextWindow#'

/** Empty for a name with no Latin letters or digits. */
const slugOf = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '')
    .replace(/^\d/, 'worker_$&')
    .slice(0, 64)

/** A worker goes by its name or its slug. */
export const findWorker = (workers: Employee[], name: string): Employee | undefined =>
  workers.find((worker) => worker.name === name) ?? workers.find(({ slug }) => slug === slugOf(`${name}`))

export function checkLimits(where: string, { resultSchema }: TaskLimits<Schema | undefined>): void {
  if (resultSchema) tool({ description: `${where}: resultSchema`, parameters: resultSchema, run() {} })
}

function hire(options: ManagerOptions, isManager: boolean, fallback: Adapter | undefined, index = 0): Employee {
  const where = `createOffice, ${isManager ? 'manager' : 'worker'} "${options?.name}"`
  checkOptions(where, options, isManager ? `${AGENT_OPTIONS} restrictedWorkers` : AGENT_OPTIONS)
  const { adapter = fallback, tools = {}, restrictedTools = [], maxIterations = isManager ? 20 : 25 } = options
  checkAdapter(where, adapter)
  checkTools(where, tools, [])
  for (const name of [restrictedTools].flat())
    demand(
      Object.hasOwn(tools, name),
      where,
      `"restrictedTools" names "${name}", but its tools are: ${Object.keys(tools).join(', ') || 'none'}.`,
    )
  return {
    ...options,
    slug: slugOf(options.name) || `worker_${index + 1}`,
    adapter: adapter as Adapter,
    tools: Object.fromEntries(Object.entries(tools).filter(([name]) => ![restrictedTools].flat().includes(name))),
    maxIterations,
  }
}

export function toOfficeSettings(options: OfficeOptions<Schema | undefined>): OfficeSettings {
  const where = 'createOffice'
  checkOptions(where, options, 'manager workers adapter concurrency# context id scope memory resultSchema tokenBudget#')
  const { adapter, memory, concurrency = 8 } = options
  demand(Array.isArray(options.workers), where, '"workers" must be an array.')
  demand(!memory || typeof memory.append === 'function', where, '"memory" must be a store, such as inMemory().')
  checkLimits(where, options)

  const manager = hire(options.manager, true, adapter)
  const workers = options.workers.map((worker, index) => hire(worker, false, adapter, index))
  const slugs = workers.map(({ slug }) => slug)
  for (const [index, { name, slug }] of workers.entries()) {
    const twin = workers.find((other) => other.slug === slug || other.name === name)
    demand(
      twin === workers[index],
      where,
      `the workers "${twin?.name}" and "${name}" would both be the tool "${slug}". Rename one.`,
    )
    demand(slug !== RESULT_TOOL, where, `"${name}" is the name of a built-in tool. Rename the worker.`)
  }
  checkTools(`${where}, manager`, manager.tools, [...slugs, RESULT_TOOL])

  const restricted = [manager.restrictedWorkers ?? []].flat().map((name) => {
    const worker = findWorker(workers, name)
    demand(
      worker,
      where,
      `"restrictedWorkers" names "${name}", but the workers are: ${workers.map((known) => known.name).join(', ')}.`,
    )
    return worker
  })
  return { ...options, manager, workers, team: workers.filter((worker) => !restricted.includes(worker)), concurrency }
}
