import { AgentChat, OfficeView, tool, useOffice } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'
import 'frontoffice/styles.css'

const query = new URLSearchParams(location.search)
document.documentElement.dir = query.get('dir') ?? 'ltr'
document.documentElement.style.colorScheme = 'light dark'

const released = new Promise((resolve) => Object.assign(window, { release: resolve }))
const usage = { input: 640, output: 85 }
const hasResults = ({ messages }) => messages.some(({ role }) => role === 'tool')

/** Responds with `first`, and once it has results, with `second`. */
function agent(name, first, second, tools) {
  const adapter = scriptedAdapter((request) => {
    localStorage.asked = `${localStorage.asked ?? ''}${name};`
    return { usage, ...(hasResults(request) ? second : first) }
  })
  return { name, description: name, systemPrompt: name, adapter, tools }
}

const rank = tool({
  description: 'Ranks stations',
  parameters: z.object({ by: z.string(), limit: z.number() }),
  run: () => [
    { station: 'Harbour', rides: 4210 },
    { station: 'Old Mill', rides: 3188 },
  ],
})
const sendSurvey = tool({
  description: 'Sends a survey',
  parameters: z.object({ audience: z.string(), recipients: z.number() }),
  needsApproval: true,
  run: () => 'Sent.',
})

const jobs = {
  data_analyst: 'Rank the stations by rides',
  writer: 'Draft a summary of what riders say about the harbour and the old mill',
  accountant: 'Work out the cost of a new dock',
  outreach: 'Survey the members',
}
const options = {
  id: 'research',
  manager: agent(
    'Research lead',
    { delayMs: 150, calls: Object.entries(jobs).map(([name, task]) => ({ name, input: { task } })) },
    { text: 'Add docks at **Harbour** first.\n\n- It has the most rides\n- It is empty most mornings' },
  ),
  workers: [
    agent(
      'Data analyst',
      {
        delayMs: 200,
        text: 'I will rank them first.',
        calls: [{ name: 'rankStations', input: { by: 'rides', limit: 2 } }],
      },
      { delayMs: 200, text: '**Harbour** leads with 4,210 rides, a third more than Old Mill.' },
      { rankStations: rank },
    ),
    agent('Writer', {
      text: 'Riders like the new bikes, but many say that the harbour station is empty by eight in the morning, and that the old mill is full by',
      until: released,
    }),
    agent('Accountant', { delayMs: 250, error: new Error('The provider is overloaded. Try again in a moment.') }),
    agent(
      'Outreach',
      { calls: [{ name: 'sendSurvey', input: { audience: 'Members', recipients: 1200 } }] },
      { text: 'The survey is out.' },
      { sendSurvey },
    ),
  ],
}
const title = 'Where should the next docks go?'
const receptionist = agent(
  'Bot',
  { text: 'I will ask the research office.', calls: [{ name: 'research', input: { task: title } }] },
  { text: 'Harbour comes first.' },
)

function App() {
  const { office, executeTask } = useOffice({ ...options, concurrency: 3 })
  window.start = () => void executeTask({ title, description: 'Look at rides, comments and costs.' })
  return query.has('chat') ? (
    <AgentChat id="desk" adapter={receptionist.adapter} youAre="a receptionist" tools={{ research: office.asTool() }} />
  ) : (
    <OfficeView office={office} style={{ margin: '0 auto', maxWidth: 820, padding: 12 }} />
  )
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
