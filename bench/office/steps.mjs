// One agent calls a tool, step after step, with a model and a tool that answer at once. No kit trims the history.
// node steps.mjs <kit> <steps> prints the CPU microseconds of a step.
import assert from 'node:assert/strict'
import * as z from 'zod'

/** Runs are repeated for this much CPU time to warm up, and then as much again to be measured. */
const ROUND_MS = 1000
const description = 'Adds one'
const parameters = z.object({ n: z.number() })

async function aiSdk(loop, steps, next, execute) {
  const ai = await import('ai')
  function respond() {
    const call = next()
    return {
      call: call && { type: 'tool-call', toolCallId: call.id, toolName: 'add', input: call.json },
      finishReason: { unified: call ? 'tool-calls' : 'stop' },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    }
  }
  const words = [
    { type: 'text-start', id: 't' },
    { type: 'text-delta', id: 't', delta: 'Done' },
    { type: 'text-end', id: 't' },
  ]
  const model = {
    specificationVersion: 'v4',
    provider: 'mock',
    modelId: 'mock',
    supportedUrls: {},
    async doGenerate() {
      const { call, finishReason, usage } = respond()
      return { content: [call ?? { type: 'text', text: 'Done' }], finishReason, usage, warnings: [] }
    },
    async doStream() {
      const { call, finishReason, usage } = respond()
      return { stream: ReadableStream.from([...(call ? [call] : words), { type: 'finish', finishReason, usage }]) }
    },
  }
  const tools = { add: ai.tool({ description, inputSchema: parameters, execute }) }
  const options = { model, tools, instructions: 'Count.', prompt: 'Go', stopWhen: ai.isStepCount(steps) }
  return async () => (await ai[loop](options)).text
}

/** Each kit is given `next`, which returns the model's call, or nothing when it is time to answer. */
const KITS = {
  async frontoffice(steps, next, run) {
    const { createOffice, tool } = await import('../../dist/core.js')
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

  'AI SDK, streamText': (...given) => aiSdk('streamText', ...given),
  'AI SDK, generateText': (...given) => aiSdk('generateText', ...given),

  // Without streaming, which is the faster of its two loops.
  async 'OpenAI Agents'(steps, next, execute) {
    const agents = await import('@openai/agents')
    agents.setTracingDisabled(true)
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

const [kit, steps] = [KITS[process.argv[2]], Number(process.argv[3])]
let [asked, ran] = [0, 0]
const next = () => (++asked % steps ? { id: `call_${asked}`, json: `{"n":${asked}}` } : undefined)
const run = await kit(steps, next, ({ n }) => `${n + 1} after ${++ran}`)

async function microsecondsAStep() {
  asked = ran = 0
  const before = process.cpuUsage()
  const used = () => Object.values(process.cpuUsage(before)).reduce((user, system) => user + system)
  while (used() < ROUND_MS * 1000) assert.equal(await run(), 'Done')
  assert.equal(ran, asked - asked / steps)
  return used() / asked
}

await microsecondsAStep()
console.log(await microsecondsAStep())
