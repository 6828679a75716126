'use client'
import { memo, type NamedExoticComponent, type ReactElement } from 'react'
import { useStore } from 'zustand'
import type { AssistantMessage } from '../../core/model/message.ts'
import type { AgentRun } from '../../core/office/contract.ts'
import { chatStrings } from '../chat/strings.ts'
import { ToolCard } from '../chat/tool-card.tsx'
import { Markdown } from '../markdown/markdown.tsx'
import { useStrings } from '../strings.ts'
import { officeStrings } from './strings.ts'

interface StepProps {
  reply: AssistantMessage
  isStreaming: boolean
}

const Step: NamedExoticComponent<StepProps> = /* @__PURE__ */ memo(function Step({ reply, isStreaming }: StepProps) {
  return (
    <>
      {reply.text && <Markdown text={reply.text} streaming={isStreaming} />}
      {reply.toolCalls?.map(
        (call) =>
          // A call that waits is shown once, among the task's approvals, where it cannot be missed.
          call.status !== 'awaiting-approval' && <ToolCard key={call.id} call={call} />,
      )}
    </>
  )
})

/** All that an agent was asked, said and did. */
export function Transcript({ run }: { run: AgentRun }): ReactElement {
  const strings = useStrings(officeStrings)
  const { errorText } = useStrings(chatStrings)
  const messages = useStore(run.store, (state) => state.messages)
  const streaming = useStore(run.store, (state) => state.streaming)
  return (
    <div className="fo-run-transcript">
      <dl className="fo-run-assignment">
        <dt>{strings.runAssignment}</dt>
        <dd dir="auto">{run.description}</dd>
      </dl>
      {[...messages, streaming].map(
        (reply) =>
          reply?.role === 'assistant' && <Step key={reply.id} reply={reply} isStreaming={reply === streaming} />,
      )}
      {run.origin && run.error && run.status !== 'interrupted' && (
        <p className="fo-task-error">
          <bdi>{errorText(run.error)}</bdi>
        </p>
      )}
    </div>
  )
}
