'use client'

import { AgentChat, defineSkill, proxyAdapter } from 'frontoffice'
import 'frontoffice/styles.css'
import * as z from 'zod'

const api = {
  times: async (_day: string, service: string | undefined, _signal: AbortSignal) => [`10:00 for a ${service}`],
  book: async (appointment: object, { idempotencyKey }: { idempotencyKey: string }) => {
    localStorage.setItem('booked', JSON.stringify({ appointment, idempotencyKey }))
  },
}

const booking = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book a haircut',
  weAreDoneWhen: 'the guest has confirmed the details',
  pleaseKeepInMindThat: ['we no longer offer colouring'],
  stateSchema: z.object({
    name: z.string().min(1).meta({ title: 'Your name' }),
    service: z.enum(['cut', 'shave']),
    day: z.iso.date(),
    time: z.string(),
  }),
  tools: (tool) => ({
    availableTimes: tool({
      description: 'Use this whenever you offer times',
      parameters: z.object({ day: z.iso.date() }),
      run: ({ day }, { state, signal }) => api.times(day, state.service, signal),
    }),
  }),
  onDone: (appointment, { key }) => api.book(appointment, { idempotencyKey: key }),
})

const adapter = proxyAdapter({ url: '/api/chat' })
export const App = () => <AgentChat id="salon" adapter={adapter} youAre="a warm receptionist" skill={booking} />
