// The requests and billed tokens with which each kit completes one form. `--verbose` prints each kit's last request.
import assert from 'node:assert/strict'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, stepCountIs, tool } from 'ai'
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { kits, schemaOf, YOU_ARE } from '../eval/kits.mjs'
import { job, turns } from './conversation.mjs'

const CACHED_PRICE = 0.1
/** What a provider adds around each message. */
const MESSAGE_TOKENS = [-1, -1, -1]

/** The tool loop of the AI SDK's docs, with a prompt that never changes, so that all of it is cached. */
function aiSdkLoop(_, { baseUrl, model, fetch }) {
  const provider = createOpenAICompatible({ name: 'bench', baseURL: baseUrl, fetch })
  const state = {}
  const messages = []
  let isDone = false
  const missing = () => Object.keys(job.fields).filter((key) => !(key in state))
  const tools = {
    updateForm: tool({
      description: 'Saves the values that the customer has given. Returns the fields that are still missing.',
      inputSchema: schemaOf(job).partial(),
      execute: (values) => Object.assign(state, values) && { missing: missing() },
    }),
    submit: tool({
      description: 'Submits the form.',
      inputSchema: schemaOf({ fields: {} }),
      execute() {
        isDone = true
        return 'Submitted.'
      },
    }),
  }
  const system = `You are ${YOU_ARE}. Your job is ${job.job}. Today is ${new Date().toDateString()}. Call updateForm whenever the customer gives or corrects a value, and never guess one. Ask for what is missing, one or two things at a time. Call submit when ${job.doneWhen}.`
  return {
    async say(content) {
      messages.push({ role: 'user', content })
      const result = await generateText({ model: provider(model), system, messages, tools, stopWhen: stepCountIs(5) })
      messages.push(...result.responseMessages)
    },
    state: () => state,
    isDone: () => isDone,
  }
}

let calls = 0
const calling = (name, input) => ({
  content: null,
  tool_calls: [
    { index: 0, id: `call_${++calls}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
  ],
})

const optionalFields = Object.fromEntries(
  Object.entries(job.fields).map(([key, field]) => [key, { ...field, required: false }]),
)

const callWithReply = ({ values, reply: say }) =>
  values ? calling('update_state', { values, say }) : calling('finish', { say })

/** Each kit, with the shortest right answer in its own protocol. */
const contestants = {
  frontoffice: [kits.native, callWithReply],
  // Claude, Gemini and Mistral are sent each reply again, as text after its call's result.
  'frontoffice, replies repeated': [(_, server) => kits.native(job, { ...server, model: 'claude' }), callWithReply],
  'AI SDK tool loop': [
    aiSdkLoop,
    ({ values, reply }, { messages }) => {
      if (messages.at(-1).role === 'tool') return { content: reply }
      return values ? calling('updateForm', values) : calling('submit', {})
    },
  ],
  Sprucebot: [
    // It checks each update alone, so a form with required fields could only be sent whole.
    (_, server) => kits.sprucebot({ ...job, fields: optionalFields }, server),
    ({ values, reply }) => ({
      content: `${values ? `@updateState(${JSON.stringify(values)})` : 'DONE_DONE_DONE'}\n${reply}`,
    }),
  ],
}

/** Ids are left out, since no model is shown them. */
function textOf({ content, tool_calls = [] }) {
  const words = Array.isArray(content) ? content.map(({ text }) => text).join('') : content
  return [words, ...tool_calls.map((call) => call.function.name + call.function.arguments)].filter(Boolean).join('\n')
}

const promptOf = ({ tools = [], messages }) => [
  ...encode(tools.map((entry) => JSON.stringify(entry.function)).join('\n')),
  ...messages.flatMap((message) => [...MESSAGE_TOKENS, ...encode(textOf(message))]),
]

function sharedLength(earlier, prompt) {
  const at = prompt.findIndex((token, index) => token !== earlier[index])
  return at < 0 ? prompt.length : at
}

function toResponse(message, { stream }) {
  const choice = { index: 0, finish_reason: message.tool_calls ? 'tool_calls' : 'stop' }
  const whole = { role: 'assistant', ...message }
  if (!stream) return Response.json({ id: 'c', created: 1, model: 'mock', choices: [{ ...choice, message: whole }] })
  const events = `data: ${JSON.stringify({ choices: [{ ...choice, delta: whole }] })}\n\ndata: [DONE]\n\n`
  return new Response(events, { headers: { 'content-type': 'text/event-stream' } })
}

const table = {}
for (const [name, [create, answer]] of Object.entries(contestants)) {
  const prompts = []
  const used = { requests: 0, uncached: 0, cached: 0, output: 0 }
  let turn
  async function fetch(_, init) {
    const body = JSON.parse(init.body)
    const prompt = promptOf(body)
    const cached = Math.max(0, ...prompts.map((earlier) => sharedLength(earlier, prompt)))
    const message = answer(turn, body)
    prompts.push(prompt)
    assert.ok(++used.requests < 100, `${name} does not stop asking`)
    used.cached += cached
    used.uncached += prompt.length - cached
    used.output += encode(textOf(message)).length
    if (process.argv.includes('--verbose') && turn === turns.at(-1)) console.log(name, JSON.stringify(body))
    return toResponse(message, body)
  }
  const bot = await create(job, { baseUrl: 'http://127.0.0.1:1/v1', model: 'mock', fetch })
  for (turn of turns) await bot.say(turn.said)
  assert.deepEqual({ ...bot.state() }, Object.assign({}, ...turns.map(({ values }) => values)), name)
  assert.ok(bot.isDone(), `${name} did not finish`)
  table[name] = { ...used, billed: Math.round(used.uncached + used.cached * CACHED_PRICE + used.output) }
}
console.table(table)
