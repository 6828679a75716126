// Compiled, never run. Each @ts-expect-error is a wrong use that must stay an error.
import {
  AgentChat,
  createBot,
  createOffice,
  defineSkill,
  type FieldState,
  proxyAdapter,
  StateForm,
  tool,
  useBot,
  useOffice,
  useSkill,
} from 'frontoffice'
import { expectTypeOf } from 'vitest'
import * as z from 'zod'

declare module 'frontoffice/core' {
  interface Register {
    context: { userId: string }
  }
}

const adapter = proxyAdapter({ url: '/api/chat' })
const stateSchema = z.object({
  name: z.string(),
  service: z.enum(['cut', 'shave']),
  tags: z.string().transform((text) => text.split(',')),
  guests: z.number().default(1),
  address: z.object({ city: z.string() }),
  payment: z.discriminatedUnion('by', [
    z.object({ by: z.literal('cash') }),
    z.object({ by: z.literal('card'), last4: z.string() }),
  ]),
})

const booking = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book',
  stateSchema,
  tools: (tool) => ({
    times: tool({
      description: 'Lists times',
      parameters: z.object({ day: z.coerce.date() }),
      answerSchema: z.object({ slot: z.string() }),
      run({ day }, { state, context, answer }) {
        expectTypeOf(day).toEqualTypeOf<Date>()
        expectTypeOf(state.service).toEqualTypeOf<'cut' | 'shave' | undefined>()
        expectTypeOf(context.userId).toEqualTypeOf<string>()
        expectTypeOf(answer.slot).toEqualTypeOf<string>()
        // @ts-expect-error: not in the schema
        state.colour
      },
    }),
  }),
  onDone(output, { key }) {
    expectTypeOf(output.tags).toEqualTypeOf<string[]>()
    expectTypeOf(output.guests).toEqualTypeOf<number>()
    expectTypeOf(key).toEqualTypeOf<string>()
  },
})

const add = tool({
  description: 'Adds',
  parameters: z.object({ a: z.number() }),
  run: ({ a }) => expectTypeOf(a).toEqualTypeOf<number>(),
})
// @ts-expect-error: not a parameter
tool({ description: 'Adds', parameters: z.object({ a: z.number() }), run: ({ b }) => b })
// @ts-expect-error: no run
tool({ description: 'Adds' })
defineSkill({ name: 'sums', yourJobIfYouChooseToAcceptItIs: 'to add', stateSchema, tools: { add } })
// @ts-expect-error: not a choice
defineSkill({ name: 'bad', yourJobIfYouChooseToAcceptItIs: 'to fail', stateSchema, state: { service: 'dye' } })
// @ts-expect-error: no such option
defineSkill({ name: 'bad', yourJobIfYouChooseToAcceptItIs: 'to fail', callbacks: {} })

const bot = createBot({
  adapter,
  youAre: 'a helper',
  skills: [booking],
  tools: { add },
  stateSchema: z.object({ plan: z.enum(['free', 'gold']) }),
})
expectTypeOf(bot.getState().plan).toEqualTypeOf<'free' | 'gold' | undefined>()
expectTypeOf(bot.skill(booking).getState().address?.city).toEqualTypeOf<string | undefined>()
bot.skill(booking).on('did-update-state', ({ state }) => expectTypeOf(state.name).toEqualTypeOf<string | undefined>())
bot.skill(booking).updateState({ name: null, address: { city: 'Oslo' } })
// @ts-expect-error: not a plan
bot.updateState({ plan: 'silver' })
// @ts-expect-error: not text
bot.setSkill(booking, { state: { name: 5 } })
// @ts-expect-error: no such event
bot.on('did-nothing', () => {})
// @ts-expect-error: read-only
bot.store.setState({})
// @ts-expect-error: not the registered context
createBot({ adapter, youAre: 'a helper', context: { userId: 5 } })

const agent = { name: 'Lead', description: 'Leads', systemPrompt: 'Lead.' }
const resultSchema = z.object({ total: z.number() })
const task = { title: 'Sum', description: 'Add up' }

export async function offices() {
  const office = createOffice({ adapter, manager: agent, workers: [{ ...agent, tools: { add } }], resultSchema })
  const done = await office.executeTask(task)
  expectTypeOf(done.result).toEqualTypeOf<{ total: number } | undefined>()
  if (done.success) expectTypeOf(done.result.total).toEqualTypeOf<number>()
  else expectTypeOf(done.error.message).toEqualTypeOf<string>()
  const own = await office.executeTask({ ...task, resultSchema: z.object({ names: z.array(z.string()) }) })
  expectTypeOf(own.result?.names).toEqualTypeOf<string[] | undefined>()
  // @ts-expect-error: not a priority
  office.executeTask({ ...task, priority: 'asap' })
  createBot({ adapter, youAre: 'a helper', tools: { research: office.asTool() } })
}

export function App() {
  const chat = useBot({ youAre: 'a helper', stateSchema: z.object({ age: z.number() }) })
  expectTypeOf(chat.bot.getState().age).toEqualTypeOf<number | undefined>()
  expectTypeOf(useBot(bot).bot.getState().plan).toEqualTypeOf<'free' | 'gold' | undefined>()

  const { fields, state } = useSkill(chat.bot, booking)
  expectTypeOf(state.service).toEqualTypeOf<'cut' | 'shave' | undefined>()
  expectTypeOf(fields['address.city'].value).toEqualTypeOf<string | undefined>()
  expectTypeOf(fields['payment.last4']?.value).toEqualTypeOf<string | undefined>()
  // @ts-expect-error: there only while its variant is chosen
  fields['payment.last4'].value
  // @ts-expect-error: no such field
  fields.colour
  expectTypeOf(fields.guests.value).toEqualTypeOf<number | string | undefined>()
  // One component can show any field.
  const anyField: FieldState = fields.guests
  anyField.onChange('2')

  useOffice({ manager: agent, workers: [], resultSchema })
    .executeTask(task)
    .then(({ result }) => expectTypeOf(result?.total).toEqualTypeOf<number | undefined>())

  return (
    <>
      <AgentChat bot={bot} />
      <AgentChat id="salon" adapter={adapter} youAre="a receptionist" skill={booking} />
      <StateForm stateSchema={stateSchema} onDone={(output) => expectTypeOf(output.tags).toEqualTypeOf<string[]>()} />
      {/* @ts-expect-error: no personality */}
      <AgentChat adapter={adapter} />
    </>
  )
}
