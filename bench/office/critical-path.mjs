// A manager delegates to every worker at once. Each makes two tool calls in one response, and then answers.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { logger, OfficeLLM, registerProvider } from 'officellm'
import * as z from 'zod'
import { createOffice, inMemory, tool } from '../../dist/core.js'
import { compare, fixed } from './compare.mjs'

const STEP_MS = 100
/** The manager, a worker, its tools, the worker again, and the manager again. */
const CRITICAL_PATH_MS = 5 * STEP_MS
const TASK = { title: 'Research', description: 'Ask everyone' }

let lookUps = 0
const parameters = z.object({ topic: z.string() })
const lookUp = () => sleep(STEP_MS, `Fact ${++lookUps}`)
const describe = (name) => ({ name, description: name, systemPrompt: name })
const delegationsTo = (names) => names.map((name) => ({ id: name, name, json: '{"task":"Look it up"}' }))
const LOOK_UPS = ['a', 'b'].map((id) => ({ id, name: 'look_up', json: `{"topic":"${id}"}` }))

/** The one model behind both kits: it makes its calls, and answers once it has results. */
async function respond(messages, calls) {
  await sleep(STEP_MS)
  return messages.at(-1).role === 'tool' ? [] : calls
}

function ours(names, memory) {
  const making = (planned) => ({
    async *stream({ messages }) {
      const calls = await respond(messages, planned)
      yield* calls.length ? calls.map((call) => ({ type: 'tool-call', ...call })) : [{ type: 'text', text: 'Done' }]
      yield { type: 'finish', reason: calls.length ? 'tool-calls' : 'stop' }
    },
  })
  const tools = { look_up: tool({ description: 'Looks up', parameters, run: lookUp }) }
  return createOffice({
    memory,
    concurrency: names.length,
    manager: { ...describe('manager'), adapter: making(delegationsTo(names)) },
    workers: names.map((name) => ({ ...describe(name), adapter: making(LOOK_UPS), tools })),
  })
}

class Provider {
  constructor(config) {
    this.config = config
  }
  async chat(messages) {
    const calls = await respond(messages, this.config.calls)
    const toolCalls = calls.map(({ id, name, json }) => ({ id, type: 'function', function: { name, arguments: json } }))
    return { content: calls.length ? '' : 'Done', toolCalls, finishReason: 'stop' }
  }
}

function theirs(names) {
  registerProvider('mock', Provider)
  logger.setLevel(Infinity)
  return new OfficeLLM({
    manager: { ...describe('manager'), provider: { type: 'mock', calls: delegationsTo(names) } },
    workers: names.map((name) => ({
      ...describe(name),
      provider: { type: 'mock', calls: LOOK_UPS },
      tools: [{ name: 'look_up', description: 'Looks up', parameters }],
      toolImplementations: { look_up: lookUp },
    })),
  })
}

async function time(create, workers) {
  const office = create(Array.from({ length: workers }, (_, index) => `worker_${index}`))
  lookUps = 0
  const start = performance.now()
  const { content } = await office.executeTask(TASK)
  const ms = performance.now() - start
  assert.deepEqual([content, lookUps], ['Done', 2 * workers])
  await office.close()
  return ms
}

export async function criticalPath() {
  const kits = { frontoffice: (names) => ours(names), 'frontoffice, saving': (names) => ours(names, inMemory()) }
  const rows = {}
  for (const workers of [4, 40, 400]) {
    const row = await compare(kits, 5, (create) => time(create, workers))
    // It runs one worker after another, so it waits for seconds and one round will do.
    if (workers < 400) row.officellm = await time(theirs, workers)
    const cells = Object.entries(row).map(([kit, ms]) => [kit, `${Math.round(ms)} (${fixed(ms / CRITICAL_PATH_MS)}x)`])
    rows[`${workers} workers`] = Object.fromEntries(cells)
  }
  console.log(`Milliseconds for a task, and as a multiple of its critical path of ${CRITICAL_PATH_MS}`)
  console.table(rows)
}
