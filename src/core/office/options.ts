import { checkTools, type Tools, tool } from '../loop/tool.ts'
import type { Adapter } from '../model/adapter.ts'
import type { Schema } from '../model/schema.ts'
import { fingerprint, isRecord } from '../plain-data.ts'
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

/** Tool names are Latin, so other letters are stood in for by a fingerprint, which keeps such names apart. */
const slugOf = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^\P{L}a-z].*/su, (rest) => ` ${fingerprint(rest)}`)
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '')
    .replace(/^(?![a-z])/, 'worker_')
    .slice(0, 64)

/** A worker goes by its name or its slug. */
const findWorker = (workers: Employee[], name: string): Employee | undefined =>
  workers.find((worker) => worker.name === name) ?? workers.find(({ slug }) => slug === slugOf(`${name}`))

export function requireWorker(where: string, workers: Employee[], name: string): Employee {
  const worker = findWorker(workers, name)
  demand(
    worker,
    where,
    `there is no worker "${name}". The workers are: ${workers.map((known) => known.name).join(', ')}.`,
  )
  return worker
}

export function checkLimits(where: string, { resultSchema }: TaskLimits<Schema | undefined>): void {
  if (resultSchema) tool({ description: `${where}: resultSchema`, parameters: resultSchema, run() {} })
}

const withoutGaps = (tools: Partial<Tools> = {}): Tools =>
  (isRecord(tools)
    ? Object.fromEntries(Object.entries(tools).filter(([, given]) => given !== undefined))
    : tools) as Tools

function hire(options: ManagerOptions, isManager: boolean, fallback: Adapter | undefined): Employee {
  const where = `createOffice, ${isManager ? 'manager' : 'worker'} "${options?.name}"`
  checkOptions(where, options, isManager ? `${AGENT_OPTIONS} restrictedWorkers` : AGENT_OPTIONS)
  const { adapter = fallback, restrictedTools = [], maxIterations = isManager ? 20 : 25 } = options
  checkAdapter(where, adapter)
  const tools = withoutGaps(options.tools)
  checkTools(where, tools, [])
  const restricted = [restrictedTools].flat()
  for (const [name, { answerSchema }] of Object.entries(tools))
    demand(!answerSchema, where, `"${name}" has an "answerSchema", which only a bot can ask for. Use "needsApproval".`)
  for (const name of restricted)
    demand(
      Object.hasOwn(tools, name),
      where,
      `"restrictedTools" names "${name}", but its tools are: ${Object.keys(tools).join(', ') || 'none'}.`,
    )
  return {
    ...options,
    slug: slugOf(options.name),
    adapter: adapter as Adapter,
    tools: Object.fromEntries(Object.entries(tools).filter(([name]) => !restricted.includes(name))),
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
  const workers = options.workers.map((worker) => hire(worker, false, adapter))
  const namesBySlug = new Map<string, string>()
  for (const { name, slug } of workers) {
    const twin = namesBySlug.get(slug)
    demand(!twin, where, `the workers "${twin}" and "${name}" would both be the tool "${slug}". Rename one.`)
    namesBySlug.set(slug, name)
    demand(slug !== RESULT_TOOL, where, `"${name}" is the name of a built-in tool. Rename the worker.`)
  }
  checkTools(`${where}, manager`, manager.tools, [...namesBySlug.keys(), RESULT_TOOL])

  const restricted = [manager.restrictedWorkers ?? []]
    .flat()
    .map((name) => requireWorker(`${where}, "restrictedWorkers"`, workers, name))
  return { ...options, manager, workers, team: workers.filter((worker) => !restricted.includes(worker)), concurrency }
}
