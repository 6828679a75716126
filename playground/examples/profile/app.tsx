import { AgentChat } from 'frontoffice'
import type { ReactElement } from 'react'
import { host } from './bot.ts'

// The form appears because the skill has a schema.
export function App(): ReactElement {
  return <AgentChat id="profile" {...host} />
}
