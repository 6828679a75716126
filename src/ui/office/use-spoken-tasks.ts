'use client'
import { useEffect } from 'react'
import { useAnnounce } from '../announcer.tsx'
import { chatStrings } from '../chat/strings.ts'
import { useStrings } from '../strings.ts'
import { wordsFor } from './status.tsx'
import { officeStrings } from './strings.ts'
import type { ViewedOffice } from './viewed-office.ts'

/** Announces tasks that end and calls that wait for the person. What each worker does would drown those out. */
export function useSpokenTasks(office: ViewedOffice, onlyTaskId: string | undefined): void {
  const announce = useAnnounce()
  const strings = useStrings(officeStrings)
  const { toolTitle, needsApproval } = useStrings(chatStrings)
  useEffect(() => {
    const isShown = (taskId: string): boolean => taskId === (onlyTaskId ?? taskId)
    const stops = [
      office.on('did-finish-task', ({ taskId, status }) => {
        const task = office.store.getState().tasks.find(({ id }) => id === taskId)
        if (task && isShown(taskId)) announce(`${task.title}: ${wordsFor(status, strings)}`)
      }),
      office.on('did-request-approval', ({ taskId, agentName, name }) => {
        if (isShown(taskId)) announce(`${agentName}: ${toolTitle(name)}: ${needsApproval}`)
      }),
    ]
    return () => {
      for (const stop of stops) stop()
    }
  }, [office, onlyTaskId, announce, strings, toolTitle, needsApproval])
}
