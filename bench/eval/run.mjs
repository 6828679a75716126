// Plays scripted conversations against an OpenAI-compatible server. docs/performance.md has the options and results.
import { parseArgs } from 'node:util'
import conversations from './conversations.mjs'
import { jobs } from './jobs.mjs'
import { kits } from './kits.mjs'
import { scoreFields, summarise } from './score.mjs'

const MAX_REQUESTS_A_TURN = 5

const text = (value) => ({ type: 'string', default: value })
const { values: args } = parseArgs({
  options: {
    url: text('http://127.0.0.1:11434/v1'),
    model: { type: 'string' },
    kits: text('native,text'),
    sets: text('tuning,held out'),
    'max-tokens': text('400'),
    verbose: { type: 'boolean' },
  },
})
const names = args.kits.split(',')
if (!args.model || !names.every((name) => kits[name])) {
  console.error(
    `Usage: npm run eval -- --model NAME [--url URL] [--kits ${Object.keys(kits)}] [--sets tuning] [--max-tokens N] [--verbose]`,
  )
  process.exit(2)
}

async function play(name, conversation) {
  const job = jobs[conversation.job]
  let requests = 0
  let allowance = 0
  let failures = 0
  async function countingFetch(url, init) {
    if (allowance-- <= 0) throw new Error(`More than ${MAX_REQUESTS_A_TURN} requests in one turn`)
    requests++
    const body = JSON.stringify({ ...JSON.parse(init.body), temperature: 0, max_tokens: Number(args['max-tokens']) })
    const response = await fetch(url, { ...init, body }).catch((error) => error)
    if (response instanceof Error || [401, 403, 404].includes(response.status)) {
      console.error(`${args.url} gave ${response.status ?? response.message}. Check --url, --model and EVAL_API_KEY.`)
      process.exit(1)
    }
    return response
  }

  const kit = kits[name](job, {
    baseUrl: args.url,
    model: args.model,
    apiKey: process.env.EVAL_API_KEY,
    fetch: countingFetch,
  })
  for (const line of conversation.lines) {
    allowance = MAX_REQUESTS_A_TURN
    const reply = await kit.say(line).catch((error) => {
      failures++
      return `(failed: ${error.message})`
    })
    if (args.verbose) console.error(`  > ${line}\n  < ${JSON.stringify(reply)} ${JSON.stringify(kit.state())}`)
  }
  return {
    ...conversation,
    ...scoreFields(job.fields, conversation.expected, kit.state()),
    isDone: kit.isDone(),
    requests,
    failures,
  }
}

const table = {}
for (const set of args.sets.split(','))
  for (const name of names) {
    const results = []
    for (const conversation of conversations.filter((candidate) => candidate.set === set)) {
      const result = await play(name, conversation)
      console.error(`${name}, ${conversation.job}, ${conversation.about}: ${result.right}/${result.fields}`)
      results.push(result)
    }
    table[`${set}: ${name}`] = summarise(results)
  }
console.table(table)
