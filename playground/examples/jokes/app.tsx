import { AgentChat } from 'frontoffice'
import type { ReactElement } from 'react'
import { comedian } from './bot.ts'

// No schema, so no form: only the chat.
export function App(): ReactElement {
  return <AgentChat id="jokes" {...comedian} />
}
