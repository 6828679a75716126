// Each kit turns a job into { say, state, isDone }. All send through one `fetch`, which gives them the same settings.
import { createRequire } from 'node:module'
import * as z from 'zod'
import { createBot, defineSkill, withTextTools } from '../../src/core.ts'
import { openaiCompatible } from '../../src/openai.ts'

const require = createRequire(import.meta.url)
const YOU_ARE = 'a friendly receptionist'

const mapFields = ({ fields, optional = [] }, convert) =>
  Object.fromEntries(Object.entries(fields).map(([key, type]) => [key, convert(type, !optional.includes(key))]))

const frontoffice = (wrap) => (job, server) => {
  const types = {
    text: z.string(),
    number: z.int(),
    boolean: z.boolean(),
    email: z.email(),
    date: z.iso.date(),
    time: z.iso.time(),
  }
  const shape = mapFields(job, (type, isRequired) =>
    isRequired ? (types[type] ?? z.enum(type)) : types[type].optional(),
  )
  const skill = defineSkill({
    name: 'job',
    yourJobIfYouChooseToAcceptItIs: job.job,
    weAreDoneWhen: job.doneWhen,
    stateSchema: z.object(shape),
    tools: job.tool && { [job.tool.name]: { description: job.tool.description, run: () => job.tool.result } },
  })
  const bot = createBot({ adapter: wrap(openaiCompatible({ ...server, maxRetries: 0 })), youAre: YOU_ARE, skill })
  return { say: bot.sendMessage, state: bot.skill().getState, isDone: bot.getIsDone }
}

function sprucebot(job, { apiKey = 'none', baseUrl, model, fetch }) {
  // Its ES module build fails to load in Node.
  const { OpenAiAdapter, SprucebotLlmFactory } = require('@sprucelabs/sprucebot-llm')
  const { OpenAI } = OpenAiAdapter.OpenAI
  OpenAiAdapter.OpenAI = class extends OpenAI {
    constructor(options) {
      super({ ...options, fetch, maxRetries: 0 })
    }
  }
  const types = {
    email: { type: 'email' },
    date: { type: 'text', hint: 'YYYY-MM-DD' },
    time: { type: 'text', hint: 'HH:MM, 24-hour' },
  }
  const fields = mapFields(job, (type, isRequired) => ({
    isRequired,
    ...(Array.isArray(type)
      ? { type: 'select', options: { choices: type.map((value) => ({ value, label: value })) } }
      : (types[type] ?? { type })),
  }))
  const factory = SprucebotLlmFactory.Factory(OpenAiAdapter.Adapter(apiKey, { baseUrl, model }))
  const skill = factory.Skill({
    yourJobIfYouChooseToAcceptItIs: job.job,
    weAreDoneWhen: job.doneWhen,
    stateSchema: { id: 'job', fields },
    callbacks: job.tool && {
      [job.tool.name]: { useThisWhenever: job.tool.description, cb: async () => job.tool.result },
    },
  })
  const bot = factory.Bot({ youAre: YOU_ARE, skill })
  return { say: (text) => bot.sendMessage(text), state: () => skill.getState() ?? {}, isDone: () => bot.getIsDone() }
}

export const kits = { native: frontoffice((adapter) => adapter), text: frontoffice(withTextTools), sprucebot }
