import { AgentChat, AgentError, ChatLauncher, defineSkill, inMemory, ThreadList, tool, useChatBot } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'
import 'frontoffice/styles.css'

const query = new URLSearchParams(location.search)
const never = new Promise(() => {})
document.dir = query.get('dir') ?? 'ltr'

function drawCard() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 860, height: 540 })
  const pen = canvas.getContext('2d')
  pen.fillStyle = '#1d6a72'
  pen.fillRect(0, 0, 860, 540)
  pen.fillStyle = '#fff'
  pen.font = '64px sans-serif'
  pen.fillText('MEMBER 0042', 60, 440)
  return canvas.toDataURL()
}

const tools = {
  findTimes: tool({
    description: 'Lists free times',
    parameters: z.object({ day: z.string() }),
    run: () => ['10:00', '14:30'],
  }),
  bookTable: tool({
    description: 'Books a table',
    parameters: z.object({ day: z.string(), partySize: z.number() }),
    needsApproval: true,
    run: () => 'Booked.',
  }),
  checkWeather: tool({ description: 'Fails', run: () => Promise.reject(new Error('The forecast is down.')) }),
  searchArchive: tool({ description: 'Never ends', run: () => never }),
  showCard: tool({ description: 'Draws', run: () => ({ imageBase64: drawCard(), imageDescription: 'A member card' }) }),
}
const booking = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book a table',
  stateSchema: z.object({
    name: z.string().min(1).meta({ title: 'Your name' }),
    seating: z.enum(['inside', 'terrace']),
    day: z.iso.date(),
    notes: z.string().optional(),
  }),
})

// Each is what the model does when the person sends its name.
const call = (name, input) => ({ name, input })
const REPLIES = {
  hello: {
    reasoning: 'They want a table, so I should list what is free.',
    text: 'We have **two tables** free on Friday:\n\n- 10:00, inside\n- 14:30, on the terrace\n\n```js\nconst table = await book("14:30")\n```\n\nWhich would suit you?',
  },
  tools: {
    text: 'Let me look.',
    calls: [call('findTimes', { day: 'Friday' }), call('checkWeather'), call('showCard'), call('nonesuch')],
  },
  book: { text: 'Here is what I will book.', calls: [call('bookTable', { day: 'Friday', partySize: 4 })] },
  twice: { calls: [1, 2].map((partySize) => call('bookTable', { day: 'Friday', partySize })) },
  search: { calls: [call('searchArchive')] },
  fill: { state: { name: 'Guest', seating: 'terrace' }, say: 'Thank you. Which day?' },
  hang: { text: 'This is as far as', until: never },
  silence: { until: never },
  long: { text: 'A line of the reply.\n\n'.repeat(150) },
  fail: { text: 'I was about to', error: new AgentError('network', 'The connection was lost. Check it and retry.') },
}
const adapter = scriptedAdapter(
  ({ messages }) => {
    const last = messages.findLast(({ role }) => role !== 'system')
    const asked = last.role === 'user' ? JSON.stringify(last) : ''
    return REPLIES[Object.keys(REPLIES).find((name) => asked.includes(`"${name}`))] ?? 'All done.'
  },
  { chunkDelayMs: Number(query.get('delay')) },
)

const fullDisk = {
  ...inMemory(),
  append: () => Promise.reject(new AgentError('storage-full', 'This device has no room left.')),
}
const history = Array.from({ length: Number(query.get('history')) }, (_, index) => ({
  role: index % 2 ? 'assistant' : 'user',
  text: `Line ${index}`,
}))
Object.assign(window, { adapter, drawCard })

function Expose() {
  window.bot = useChatBot()
  return null
}

function App() {
  const [id, setId] = useState(query.get('id') ?? undefined)
  const chat = (
    <AgentChat
      id={id}
      adapter={adapter}
      memory={query.has('full') ? fullDisk : undefined}
      youAre="a host"
      tools={tools}
      skill={query.has('form') ? booking : undefined}
      initialMessages={history}
      theme={query.get('theme') ?? undefined}
      suggestions={['hello', 'Book a table for Friday', 'What is on the menu?']}
    >
      <Expose />
    </AgentChat>
  )
  if (query.has('launcher')) return <ChatLauncher title="Support">{chat}</ChatLauncher>
  if (!query.has('threads')) return chat
  return (
    <div style={{ display: 'grid', gridTemplate: '100% / 16rem 1fr', height: '100%' }}>
      <ThreadList value={id} onChange={setId} />
      {chat}
    </div>
  )
}
createRoot(document.getElementById('root')).render(<App />)
