// Times the core's features in Node, each at a usual size and at ten times that, with a model that answers at once.
// An argument picks the cases whose names include it.
import { setImmediate as nextTask } from 'node:timers/promises'
import * as z from 'zod'
import { createBot, defineSkill, guided, inMemory } from '../../dist/core.js'
import { range } from '../range.mjs'

const RUNS = Number(process.env.RUNS ?? 7)
const FINISH = { type: 'finish', reason: 'stop' }

const history = (count) =>
  range(count, (index) => ({ role: index % 2 ? 'assistant' : 'user', text: 'word '.repeat(100) }))
const skillOf = (shape) =>
  defineSkill({ name: 'job', yourJobIfYouChooseToAcceptItIs: 'to fill a form', stateSchema: z.object(shape) })

/** Sends four characters an event, and yields to timers now and then, as a connection does. */
async function* pieces(text, toEvent) {
  for (let at = 0; at < text.length; at += 4) {
    if (at % 400 === 0) await nextTask()
    yield toEvent(text.slice(at, at + 4))
  }
  yield FINISH
}
const saying = (text) => pieces(text, (piece) => ({ type: 'text', text: piece }))
const calling = (name, input) => pieces(JSON.stringify(input), (json) => ({ type: 'tool-call', id: 'a', name, json }))

function botOn(responses, options) {
  const adapter = { stream: () => responses.shift() ?? saying('Ok') }
  return createBot({ adapter, youAre: 'a helper', ...options })
}

const turnOf = (bot) => () => bot.sendMessage('Go')

async function warmTurnOf(bot) {
  await bot.sendMessage('First')
  return turnOf(bot)
}

function botThatAsks(count) {
  const calls = range(count, (index) => ({
    type: 'tool-call',
    id: `call_${index}`,
    name: 'pay',
    json: `{"bill":${index}}`,
  }))
  return botOn([[...calls, FINISH]], { tools: { pay: { description: 'Pays', needsApproval: true, run() {} } } })
}

/** All the work of a guided turn but the model's. */
function guidedTurnOf(fields, characters) {
  const kinds = [z.string(), z.int(), z.iso.date(), z.enum(['red', 'green']), z.boolean()]
  const skill = skillOf(Object.fromEntries(range(fields, (index) => [`field${index}`, kinds[index % kinds.length]])))
  const bot = createBot({ adapter: guided({ stream: () => saying('{}') }), youAre: 'a helper', skill })
  const sentence = 'Send three green boxes to Ada in Leeds by next Tuesday, with a fragile vase inside. '
  return () => bot.sendMessage(sentence.repeat(characters).slice(0, characters))
}

/** Each prepares, and returns what is timed. */
const cases = [
  ['a reply, characters', 8000, (size) => turnOf(botOn([saying('x'.repeat(size))]))],
  [
    "a tool's argument, characters",
    100_000,
    (size) =>
      turnOf(
        botOn([calling('keep', { text: 'x'.repeat(size) })], { tools: { keep: { description: 'Keeps', run() {} } } }),
      ),
  ],
  [
    "a field's value, characters",
    100_000,
    (size) =>
      turnOf(
        botOn([calling('update_state', { values: { text: 'x'.repeat(size) }, say: 'Ok' })], {
          skill: skillOf({ text: z.string() }),
        }),
      ),
  ],
  [
    'filling a form, fields',
    200,
    (size) => {
      const keyed = (value) => Object.fromEntries(range(size, (index) => [`field${index}`, value]))
      return turnOf(
        botOn([calling('update_state', { values: keyed('yes'), say: 'Ok' })], { skill: skillOf(keyed(z.string())) }),
      )
    },
  ],
  [
    'a streamed list with dates in words, rows',
    200,
    (size) => {
      const rows = range(size, (index) => ({
        title: `Talk ${index}`,
        day: `${(index % 28) + 1} March ${2027 + (index >> 5)}`,
      }))
      const skill = skillOf({ rows: z.array(z.object({ title: z.string(), day: z.iso.date() })) })
      return turnOf(botOn([calling('update_state', { values: { rows }, say: 'Ok' })], { skill, locale: 'en-GB' }))
    },
  ],
  [
    'approvals, one by one',
    200,
    (size) => {
      const bot = botThatAsks(size)
      bot.on('did-request-approval', ({ callId }) => bot.approve(callId))
      return turnOf(bot)
    },
  ],
  [
    'approvals, each after the last has run',
    200,
    (size) => {
      const bot = botThatAsks(size)
      let approved = 0
      const approveNext = () => approved < size && bot.approve(`call_${approved++}`)
      bot.on('did-request-approval', () => approved || approveNext())
      bot.on('did-finish-tool', approveNext)
      return turnOf(bot)
    },
  ],
  [
    'queued messages',
    200,
    (size) => {
      const bot = botOn([])
      return () => Promise.all(range(size, (index) => bot.sendMessage(`Message ${index}`)))
    },
  ],
  ['a guided turn, characters', 300, (size) => guidedTurnOf(10, size)],
  ['a guided turn, fields', 20, (size) => guidedTurnOf(size, 100)],
  ['a turn, earlier messages', 10_000, (size) => warmTurnOf(botOn([], { initialMessages: history(size) }))],
  [
    'a saved turn, earlier messages',
    1000,
    (size) => warmTurnOf(botOn([], { initialMessages: history(size), memory: inMemory() })),
  ],
  [
    'a snapshot and back, messages',
    1000,
    (size) => {
      const bot = botOn([], { initialMessages: history(size) })
      return () => bot.unserialize(bot.serialize())
    },
  ],
]

async function median(prepare, size) {
  const times = []
  for (let run = 0; run < RUNS; run++) {
    const work = await prepare(size)
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  return times.sort((a, b) => a - b)[RUNS >> 1]
}

const table = {}
for (const [name, size, prepare] of cases) {
  if (!name.includes(process.argv[2] ?? '')) continue
  await median(prepare, size)
  const [usual, large] = [await median(prepare, size), await median(prepare, size * 10)]
  table[name] = { size, ms: +usual.toFixed(2), 'ms at 10x': +large.toFixed(2), growth: +(large / usual).toFixed(1) }
}
console.table(table)
