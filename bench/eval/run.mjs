// Plays conversations against an OpenAI-compatible server. docs/performance.md has the options and results.
import { parseArgs } from 'node:util'
import scripted from './conversations.mjs'
import { readDialogues, setToday } from './dialogue-file.mjs'
import { kits } from './kits.mjs'
import { scoreFields, summarise } from './score.mjs'

const MAX_REQUESTS_A_TURN = 5

const text = (value) => ({ type: 'string', default: value })
const { values: args } = parseArgs({
  options: {
    url: text('http://127.0.0.1:11434/v1'),
    model: text('smollm2-1.7b'),
    kits: text('ollama,ai-sdk,sprucebot'),
    sets: text('tuning,held out'),
    dialogues: { type: 'string' },
    limit: { type: 'string' },
    'max-tokens': text('150'),
    verbose: { type: 'boolean' },
  },
})

function quit(message) {
  console.error(message)
  process.exit(1)
}

const names = args.kits.split(',')
if (!names.every((name) => kits[name])) quit(`--kits takes some of: ${Object.keys(kits).join(',')}`)
const conversations = args.dialogues ? readDialogues(args.dialogues) : scripted
if (conversations[0].today) setToday(conversations[0].today)

async function play(name, conversation) {
  const { job, lines, expected } = conversation
  const result = { ...conversation, requests: 0, failures: 0, ms: 0 }
  let allowance = 0
  async function countingFetch(url, init) {
    if (!`${url}`.endsWith('/chat/completions')) return fetch(url, init)
    if (allowance-- <= 0) throw new Error(`More than ${MAX_REQUESTS_A_TURN} requests in one turn`)
    result.requests++
    const body = JSON.stringify({ ...JSON.parse(init.body), temperature: 0, max_tokens: Number(args['max-tokens']) })
    const response = await fetch(url, { ...init, body }).catch((error) => error)
    if (response instanceof Error || [401, 403, 404].includes(response.status))
      quit(
        `${args.url} gave ${response.status ?? response.message}. Run "npm run model" in bench/, or check --url and --model.`,
      )
    return response
  }

  const server = { baseUrl: args.url, model: args.model, apiKey: process.env.EVAL_API_KEY, fetch: countingFetch }
  const kit = await Promise.resolve()
    .then(() => kits[name](job, server))
    .catch((error) => quit(`${name} could not be set up. Has "npm ci" been run in bench/? ${error.message}`))
  for (const line of lines) {
    allowance = MAX_REQUESTS_A_TURN
    const startedAt = performance.now()
    const reply = await kit.say(line).catch((error) => {
      result.failures++
      return `(failed: ${error.message})`
    })
    result.ms += performance.now() - startedAt
    if (args.verbose) console.error(`  > ${line}\n  < ${JSON.stringify(reply)} ${JSON.stringify(kit.state())}`)
  }
  return { ...result, ...scoreFields(job.fields, expected, kit.state()), isDone: kit.isDone() }
}

const table = {}
for (const set of args.sets.split(','))
  for (const name of names) {
    const results = []
    for (const conversation of conversations.filter((candidate) => candidate.set === set).slice(0, args.limit)) {
      const result = await play(name, conversation)
      console.error(`${name}, ${conversation.about}: ${result.right} of ${result.fields} right, ${result.wrong} wrong`)
      results.push(result)
    }
    table[`${set}: ${name}`] = summarise(results)
  }
console.table(table)
