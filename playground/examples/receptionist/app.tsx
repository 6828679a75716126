import { AgentChat } from 'frontoffice'
import type { ReactElement } from 'react'
import { receptionist } from './bot.ts'

// The form comes and goes with the active skill.
export function App(): ReactElement {
  return <AgentChat id="receptionist" {...receptionist} />
}
