'use client'
import { type ReactElement, useEffect } from 'react'
import { useStore } from 'zustand'
import { Timeline } from './timeline.tsx'
import { Tree } from './tree.tsx'
import type { ViewedOffice } from './viewed-office.ts'

/** The tree inside a chat's tool card. Stop, Retry, approvals and the answer are the chat's own. */
export function CallTree({ office, taskId }: { office: ViewedOffice; taskId: string }): ReactElement | undefined {
  useEffect(() => void office.ready, [office])
  const task = useStore(office.store, ({ tasks }) => tasks.find(({ id }) => id === taskId))
  return (
    task && (
      <Timeline task={task}>
        <Tree task={task} />
      </Timeline>
    )
  )
}
