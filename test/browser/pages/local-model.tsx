import { AgentChat, defineSkill } from 'frontoffice'
import { localModel } from 'frontoffice/local'
import 'frontoffice/styles.css'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'

const query = new URLSearchParams(location.search)
const adapter = localModel({ model: query.get('model'), maxTokens: 24, contextLength: 1024 })
const skill = defineSkill({
  name: 'order',
  yourJobIfYouChooseToAcceptItIs: 'to take an order',
  stateSchema: z.object({ town: z.string(), boxes: z.int() }),
  onDone: (order) => Object.assign(window, { order }),
})
Object.assign(window, { adapter, localModel })

createRoot(document.getElementById('root')).render(
  <AgentChat
    adapter={adapter}
    youAre="a clerk"
    skill={query.has('form') ? skill : undefined}
    style={{ height: '100%' }}
  />,
)
