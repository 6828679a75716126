import { AgentChat } from 'frontoffice'
import type { ReactElement } from 'react'
import { salon } from './bot.ts'

// The adapter comes from an <AgentProvider> above.
// With an id, the conversation survives a reload.
export function App(): ReactElement {
  return <AgentChat id="booking" {...salon} />
}
