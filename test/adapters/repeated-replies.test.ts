import { createBot, defineSkill } from 'frontoffice/core'
import { scriptedFetch } from 'frontoffice/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { providers, refusal } from './replies.ts'

const SAY = 'And your email?'
const update = { name: 'update_state', input: { values: { name: 'Ada' }, say: SAY } }

/** Plays a message for each of the texts, and gives the requests' bodies as JSON. */
async function bodiesOf(name, steps, { model, texts = ['I am Ada', 'Why?'], ...options } = {}) {
  const fetch = scriptedFetch(steps)
  const stateSchema = z.object({ name: z.string() })
  const skill = defineSkill({ name: 'job', yourJobIfYouChooseToAcceptItIs: 'to help', stateSchema, ...options })
  const adapter = providers[name]({ fetch, maxRetries: 0, ...(model && { model }) })
  const bot = createBot({ adapter, youAre: 'a clerk', skill })
  for (const text of texts) await bot.sendMessage(text)
  return fetch.requests.map(({ body }) => JSON.stringify(body))
}

const timesSaid = (body) => body.split(SAY).length - 1

test.each([
  ['openai', undefined, 1],
  ['openaiCompatible', 'qwen3', 1],
  ['openaiCompatible', 'mistral-small', 2],
  ['openaiCompatible', 'gemini-3.8-flash', 2],
  ['openrouter', 'anthropic/claude-haiku-4.5', 2],
  ['anthropic', undefined, 2],
  ['gemini', undefined, 2],
])('%s with the model %s is sent a reply from `say` %i times', async (name, model, times) => {
  const bodies = await bodiesOf(name, [{ toolCalls: [update] }, 'To write to you.'], { model })
  expect(bodies.map(timesSaid)).toEqual([0, times])
})

test.each([
  [400, "Unexpected role 'user' after role 'tool'"],
  [500, 'Conversation roles must alternate user/assistant/user/assistant/...'],
])('a server that answers %i %j gets the reply as text from then on', async (status, complaint) => {
  const steps = [{ toolCalls: [update] }, refusal(status, complaint), 'To write to you.', 'Good.']
  const bodies = await bodiesOf('openaiCompatible', steps, { texts: ['I am Ada', 'Why?', 'I see'] })
  expect(bodies.map(timesSaid)).toEqual([0, 1, 2, 2])
})

test('words that the person saw, and that are in no call, are still sent', async () => {
  const steps = [{ toolCalls: [{ name: 'finish' }] }, 'To check it.']
  const bodies = await bodiesOf('openai', steps, { state: { name: 'Ada' }, needsApproval: true, reviewMessage: SAY })
  expect(bodies.map(timesSaid)).toEqual([0, 1])
})
