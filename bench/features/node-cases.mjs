// Cases that run in Node. Each `prepare` returns the work that is timed.
import assert from 'node:assert/strict'
import * as z from 'zod'
import { createBot, defineSkill, guided, proxyAdapter } from '../../dist/core.js'
import { createProxyHandler } from '../../dist/server.js'
import { range } from '../range.mjs'
import { FILES } from './files.mjs'
import { fields, filling, jobOf, misspelt, places, prose, ROWS, rows, saying } from './inputs.mjs'

/** The proxy is called in this process, so its time is that of both ends, without a network. */
const INTERFACES = {
  core: (adapter) => adapter,
  proxy(adapter) {
    const handler = createProxyHandler({ adapter, authorize: () => 'ada' })
    return proxyAdapter({ url: 'http://localhost/chat', fetch: (url, init) => handler(new Request(url, init)) })
  },
}

const botOf = (adapter, shape, options) =>
  createBot({ adapter, youAre: 'a clerk', locale: 'en-GB', skill: shape && defineSkill(jobOf(shape)), ...options })

const BOOKING = {
  ...fields(10).shape,
  start: z.iso.datetime(),
  time: z.iso.time(),
  price: z.number().meta({ currency: 'GBP' }),
}

function guidedTurn(through, shape, message, options) {
  const bot = botOf(through(guided(saying('{}'))), shape, options)
  return () => bot.sendMessage(message)
}

function nearMiss(through, size, toSchema) {
  const labels = places(size)
  const bot = botOf(through(filling({ place: misspelt(labels[size >> 1]) })), { place: toSchema(labels) })
  return async () => assert.equal(await bot.sendMessage('Go'), 'Which one?')
}

const searchIn = (labels) => z.string().meta({ search: () => labels })

const CASES = [
  [
    'Guided: a message, in a form with times and money',
    300,
    'characters',
    (through, size) => guidedTurn(through, BOOKING, prose(size)),
  ],
  [
    'Guided: a message with no punctuation',
    300,
    'characters',
    (through, size) => guidedTurn(through, fields(10).shape, prose(size).replace(/[.,](?= )/g, '')),
  ],
  [
    'Guided: a correction in a full form',
    200,
    'fields',
    async (through, size) => {
      const { shape, values } = fields(size)
      const bot = botOf(through(guided(saying('{}'))), shape)
      await bot.skill().updateState(values)
      const message = `Actually, no. ${prose(100)}`
      return () => bot.sendMessage(message)
    },
  ],
  [
    'Guided: naming a choice',
    3000,
    'choices',
    (through, size) => {
      const labels = places(size)
      return guidedTurn(through, { town: z.enum(labels) }, `My town is ${labels[size >> 1]}`)
    },
  ],
  [
    'Guided: a message about a list',
    200,
    'rows',
    async (through, size) => {
      const bot = botOf(through(guided(saying('{}'))), { items: ROWS })
      const items = rows(size)
      await bot.skill().updateState({ items })
      const message = `${prose(200)}. Remove ${items[size >> 1].item}`
      return () => bot.sendMessage(message)
    },
  ],
  [
    'Guided: a turn',
    1000,
    'earlier messages',
    (through, size) => {
      const initialMessages = range(size, (index) => ({ role: index % 2 ? 'assistant' : 'user', text: prose(100) }))
      return guidedTurn(through, fields(10).shape, prose(100), { initialMessages })
    },
  ],
  ...['text', 'CSV'].map((kind) => [
    `Guided: reading ${kind}`,
    10,
    'pages',
    (through, size) => guidedTurn(through, { ...BOOKING, items: ROWS }, { text: 'Here', files: [FILES[kind](size)] }),
  ]),
  ["A model's near miss in an enum", 3000, 'choices', (through, size) => nearMiss(through, size, z.enum)],
  ["A model's near miss in a search", 3000, 'choices', (through, size) => nearMiss(through, size, searchIn)],
  ...Object.entries(FILES).map(([kind, make]) => [
    `Sending ${kind}`,
    10,
    'pages',
    async (through, size) => {
      const [bot, file] = [botOf(through(saying('Ok'))), await make(size)]
      return () => bot.sendMessage({ text: 'Here', files: [file] })
    },
  ]),
  [
    'A turn after a PDF',
    10,
    'pages',
    async (through, size) => {
      const bot = botOf(through(saying('Ok')))
      assert.equal(await bot.sendMessage({ text: 'Here', files: [await FILES.PDF(size)] }), 'Ok')
      return () => bot.sendMessage('And then?')
    },
  ],
]

export const nodeCases = CASES.flatMap(([feature, size, unit, prepare]) =>
  Object.entries(INTERFACES).map(([via, through]) => ({
    feature,
    via,
    size,
    unit,
    prepare: (count) => prepare(through, count),
  })),
)
