// The README's example, with its form and its saving. Only for the `fetched` workloads.
import { AgentChat, defineSkill, proxyAdapter } from 'frontoffice'
import 'frontoffice/styles.css'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'

const booking = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book a haircut',
  weAreDoneWhen: 'the guest has confirmed the details',
  stateSchema: z.object({
    name: z.string().meta({ title: 'Your name' }),
    service: z.enum(['cut', 'shave']),
    day: z.iso.date(),
  }),
  onDone: (appointment) => console.log('Booked', appointment),
})

export const firstWords = ['Your name']

export function mount(root, { history, streamReply }) {
  async function fetch() {
    const events = []
    for await (const text of streamReply()) events.push({ type: 'text', text })
    events.push({ type: 'finish', reason: 'stop' })
    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } })
  }
  const adapter = proxyAdapter({ url: '/api/chat', fetch })
  createRoot(root).render(
    <AgentChat id="salon" adapter={adapter} youAre="a warm receptionist" skill={booking} initialMessages={history} />,
  )
}
