import { AgentChat, useOffice } from 'frontoffice'
import type { ReactElement } from 'react'
import { research } from '../office/office.ts'
import { adviser } from './bot.ts'

export function App(): ReactElement {
  const { office } = useOffice(research)
  return <AgentChat id="research-bot" {...adviser(office)} />
}
