// One agent calls a tool, step after step, with a model and a tool that answer at once. No kit trims the history.
import assert from 'node:assert/strict'
import * as agents from '@openai/agents'
import * as ai from 'ai'
import * as z from 'zod'
import { createOffice, tool } from '../../dist/core.js'
import { compare, fixed } from './compare.mjs'

/** Short runs are repeated up to this many steps a round, so that the clock can resolve them. */
const STEPS_A_ROUND = 1000
const description = 'Adds one'
const parameters = z.object({ n: z.number() })

/** Each kit is given `next`, which returns the model's call, or nothing when it is time to answer. */
const KITS = {
  frontoffice(steps, next, run) {
    const adapter = {
      async *stream() {
        const call = next()
        yield call ? { type: 'tool-call', name: 'add', ...call } : { type: 'text', text: 'Done' }
        yield { type: 'finish', reason: call ? 'tool-calls' : 'stop', usage: { input: 1, output: 1 } }
      },
    }
    const tools = { add: tool({ description, parameters, run }) }
    const manager = { name: 'Counter', description, systemPrompt: 'Count.', tools, maxIterations: steps }
    const office = createOffice({ adapter, manager, workers: [] })
    return async () => (await office.executeTask({ title: 'Go', description: 'Go' })).content
  },

  // Without streaming, as for OpenAI Agents: that is the faster of their two loops.
  'AI SDK'(steps, next, execute) {
    const model = {
      specificationVersion: 'v4',
      provider: 'mock',
      modelId: 'mock',
      supportedUrls: {},
      async doGenerate() {
        const call = next()
        const part = call && { type: 'tool-call', toolCallId: call.id, toolName: 'add', input: call.json }
        return {
          content: [part ?? { type: 'text', text: 'Done' }],
          finishReason: { unified: call ? 'tool-calls' : 'stop' },
          usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
          warnings: [],
        }
      },
    }
    const tools = { add: ai.tool({ description, inputSchema: parameters, execute }) }
    const options = { model, tools, instructions: 'Count.', prompt: 'Go', stopWhen: ai.isStepCount(steps) }
    return async () => (await ai.generateText(options)).text
  },

  'OpenAI Agents'(steps, next, execute) {
    const answer = {
      type: 'message',
      role: 'assistant',
      status: 'completed',
      content: [{ type: 'output_text', text: 'Done' }],
    }
    const model = {
      async getResponse() {
        const call = next()
        const item = call && { type: 'function_call', callId: call.id, name: 'add', arguments: call.json }
        return { output: [item ?? answer], usage: new agents.Usage({ inputTokens: 1, outputTokens: 1 }) }
      },
    }
    const tools = [agents.tool({ name: 'add', description, parameters, execute })]
    const agent = new agents.Agent({ name: 'Counter', instructions: 'Count.', model, tools })
    const runner = new agents.Runner({ tracingDisabled: true })
    return async () => (await runner.run(agent, 'Go', { maxTurns: steps })).finalOutput
  },
}

async function microsecondsAStep(kit, steps) {
  let [asked, ran] = [0, 0]
  const next = () => (++asked % steps ? { id: `call_${asked}`, json: `{"n":${asked}}` } : undefined)
  const run = kit(steps, next, ({ n }) => `${n + 1} after ${++ran}`)
  globalThis.gc()
  const before = process.cpuUsage()
  while (asked < STEPS_A_ROUND) assert.equal(await run(), 'Done')
  const { user, system } = process.cpuUsage(before)
  assert.equal(ran, asked - asked / steps)
  return (user + system) / asked
}

export async function stepCost() {
  agents.setTracingDisabled(true)
  const rows = {}
  for (const [steps, rounds] of [
    [10, 7],
    [1000, 3],
  ]) {
    const row = await compare(KITS, rounds, (kit) => microsecondsAStep(kit, steps))
    const { frontoffice, ...peers } = row
    const cells = Object.entries({ ...row, 'to the best peer': frontoffice / Math.min(...Object.values(peers)) })
    rows[`${steps} steps`] = Object.fromEntries(cells.map(([name, value]) => [name, fixed(value)]))
  }
  console.log('CPU microseconds a step')
  console.table(rows)
}
