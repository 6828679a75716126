'use client'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import type { AgentRun, RunState } from '../../core/office/contract.ts'
import { chatStrings } from '../chat/strings.ts'
import { type Strings, useStrings } from '../strings.ts'
import { wordsFor } from './status.tsx'
import { officeStrings } from './strings.ts'

/** More than a row can show. */
const GLIMPSE_CHARS = 160

const toLine = (markdown: string): string =>
  markdown
    .replace(/[*`]|^[#>-]+ /gm, '')
    .replace(/[\s|]+/g, ' ')
    .trim()

function describe(
  { streaming, messages, progress }: RunState,
  run: AgentRun,
  strings: Pick<Strings, keyof typeof officeStrings | 'toolTitle' | 'errorText' | 'modelProgress'>,
): string {
  const last = messages.at(-1)
  if (run.status === 'complete' && run.origin) return toLine(run.content.slice(0, GLIMPSE_CHARS))
  if (run.status === 'failed' && run.origin && run.error) return strings.errorText(run.error)
  if (run.status !== 'running') return wordsFor(run.status, strings)
  if (streaming?.text && run.origin) return toLine(streaming.text.slice(-GLIMPSE_CHARS))
  if (progress) return strings.modelProgress(progress)
  const calls = (last?.role === 'assistant' && last.toolCalls?.filter(({ status }) => status === 'running')) || []
  if (!calls.length) return strings.runThinking
  return calls.every(({ resumable }) => resumable)
    ? strings.runAwaitingWorkers(calls.length)
    : strings.runUsing([...new Set(calls.map(({ name }) => strings.toolTitle(name)))])
}

/** One line on what an agent is doing. In a closed row, it is all that renders as the agent writes. */
export function Activity({ run }: { run: AgentRun }): ReactElement {
  const { toolTitle, errorText, modelProgress } = useStrings(chatStrings)
  const strings = { ...useStrings(officeStrings), toolTitle, errorText, modelProgress }
  const line = useStore(run.store, (state) => describe(state, run, strings))
  const isWriting = useStore(run.store, ({ streaming }) => !!streaming?.text)
  return (
    // Hidden from screen readers, which would read out the row again for every word. The open row has it all.
    <span className="fo-run-activity" data-state={isWriting ? 'writing' : undefined} dir="auto" aria-hidden="true">
      <span>{line}</span>
    </span>
  )
}
