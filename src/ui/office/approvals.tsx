'use client'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { ToolCard } from '../chat/tool-card.tsx'
import type { ViewedOffice } from './viewed-office.ts'

interface ApprovalsProps {
  office: ViewedOffice
  taskId: string
  /** Gives focus a place to go when the card that has it vanishes. Not the next Approve: a key may be held down. */
  refocus(): void
}

/** The calls of a task that wait for the person, from any of its agents. */
export function Approvals({ office, taskId, refocus }: ApprovalsProps): ReactElement | null {
  const approvals = useStore(
    office.store,
    useShallow((state) => state.approvals.filter((approval) => approval.taskId === taskId)),
  )
  if (!approvals.length) return null
  return (
    <div className="fo-task-approvals">
      {approvals.map(({ callId, agentName, name, input, awaits }) => (
        <ToolCard
          key={callId}
          isWaiting
          agentName={agentName}
          call={{ id: callId, name, input, awaits, status: 'awaiting-approval' }}
          approve={() => office.approve(callId).then(refocus)}
          deny={() => office.deny(callId).then(refocus)}
        />
      ))}
    </div>
  )
}
