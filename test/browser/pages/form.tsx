import { createBot, defineSkill, StateForm } from 'frontoffice'
import 'frontoffice/styles.css'
import { scriptedAdapter } from 'frontoffice/testing'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'

const stateSchema = z
  .object({
    name: z.string().min(2).meta({ title: 'Your name' }),
    email: z.email().meta({ description: 'We send the confirmation here.', placeholder: 'you@example.com' }),
    site: z.url().optional().meta({ title: 'Website' }),
    room: z.enum(['single', 'twin', 'suite']).meta({ labels: { suite: 'Garden suite' } }),
    extras: z.array(z.enum(['breakfast', 'parking', 'late_checkout'])),
    nights: z.int().min(1).max(30),
    day: z.iso.date().meta({ title: 'Arrival day' }),
    time: z.iso.time().optional().meta({ title: 'Dinner time' }),
    pickup: z.iso.datetime().optional(),
    hasPet: z.boolean().meta({ title: 'Bringing a pet?' }),
    passport: z.string().meta({ private: true }),
    address: z.object({ street: z.string(), city: z.string() }),
    wishes: z.array(z.string()).optional(),
    guests: z.array(
      z.object({ name: z.string(), age: z.int().min(0), allergies: z.array(z.string()) }).meta({ title: 'Guest' }),
    ),
    payment: z.discriminatedUnion('method', [
      z.object({ method: z.literal('card'), holder: z.string() }),
      z.object({ method: z.literal('invoice'), company: z.string() }),
    ]),
    notes: z.string().optional().meta({ multiline: true }),
  })
  .refine(({ room, guests }) => room !== 'single' || guests.length < 2, 'A single room sleeps one.')
  .meta({ title: 'Your stay' })

const query = new URLSearchParams(location.search)
document.documentElement.dir = query.get('dir') ?? 'ltr'
const adapter = scriptedAdapter()
const skill = defineSkill({
  name: 'stay',
  yourJobIfYouChooseToAcceptItIs: 'to book a room',
  stateSchema,
  onDone: (output) => window.onDone?.(output),
})
const bot = createBot({ adapter, youAre: 'a receptionist', skill })
Object.assign(window, { bot, adapter })

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <h1 className="fo-visually-hidden">Booking</h1>
    <StateForm bot={bot} style={{ height: '100%', overflow: 'auto' }} />
  </StrictMode>,
)
