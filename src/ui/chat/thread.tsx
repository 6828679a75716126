'use client'
import { type ReactElement, type ReactNode, useMemo, useState } from 'react'
import type { BotState } from '../../core/bot/contract.ts'
import type { Message, UserMessage } from '../../core/model/message.ts'
import { IconButton } from '../buttons.tsx'
import { ARROW_DOWN } from '../icons.tsx'
import { useMarkdownReady } from '../markdown/markdown.tsx'
import { renderSlot } from '../markdown/slot.tsx'
import { classes, type DivProps, withRef } from '../props.ts'
import { isIdle, latestOf, openCallsOf, useChat, useChatState } from './context.ts'
import { ChatMessage } from './message.tsx'
import { useChatStrings } from './strings.ts'
import { VirtualList } from './virtual-list.tsx'

function isWorkingUnseen({ status, streaming, messages, isPaused }: BotState): boolean {
  if (status !== 'running' || isPaused || streaming?.text || streaming?.reasoning) return false
  return openCallsOf(streaming ?? latestOf(messages)).every(({ builtIn }) => builtIn)
}

function TypingIndicator(): ReactNode {
  const strings = useChatStrings()
  const label = useChatState((now) =>
    now.isLoaded ? isWorkingUnseen(now) && strings.working : strings.loadingConversation,
  )
  const progress = useChatState((now) => now.progress)
  if (label && progress) {
    const { stage, done, total } = progress
    return (
      <label className="fo-model-progress">
        <progress value={stage !== 'waiting' && done < total ? done / total : undefined} />
        {/* Text that changes is an element's only child, which React can rewrite after a browser has translated it. */}
        <span>{strings.modelProgress(progress)}</span>
      </label>
    )
  }
  return label && <div className="fo-activity" role="img" aria-label={label} />
}

/** Only this component subscribes to tokens. A streaming or queued message keeps its row once it settles. */
function Row({ item }: { item: Message }): ReactElement {
  const { Message = ChatMessage } = useChat()
  const streaming = useChatState(({ streaming }) => (streaming?.id === item.id ? streaming : undefined))
  const state = useChatState((now) => {
    if (!now.queued.includes(item as UserMessage)) return 'settled'
    return isIdle(now) ? 'unsent' : 'queued'
  })
  return (
    <>
      {renderSlot(Message, { message: streaming ?? item, state: streaming ? 'streaming' : state })}
      {streaming && !streaming.text && <TypingIndicator />}
    </>
  )
}

const keyOf = ({ id }: Message): string => id
const renderRow = (item: Message): ReactElement => <Row item={item} />

/** The messages, of any number. It follows new text while the reader is at the bottom. */
export const ChatThread = /* @__PURE__ */ withRef(function ChatThread(props: DivProps): ReactElement {
  const { thread, jumpToEnd, Welcome } = useChat()
  const strings = useChatStrings()
  const messages = useChatState((now) => now.messages)
  const queued = useChatState((now) => now.queued)
  const streamingId = useChatState((now) => now.streaming?.id)
  const streamingIndex = useChatState((now) => now.streamingIndex)
  const isLoaded = useChatState((now) => now.isLoaded)
  // An empty chat fetches the renderer too, so that its first reply does not wait for it.
  useMarkdownReady()
  const [isAtBottom, setAtBottom] = useState(true)
  const items = useMemo(() => {
    const writing: Message[] = streamingId ? [{ id: streamingId, role: 'assistant', text: '' }] : []
    return streamingId || queued.length
      ? messages.toSpliced(streamingIndex ?? 0, 0, ...writing).concat(queued)
      : messages
  }, [messages, streamingId, streamingIndex, queued])

  return (
    <div {...props} className={classes('fo-thread', props.className)}>
      <VirtualList
        aria-label={strings.conversation}
        items={items}
        itemKey={keyOf}
        renderItem={renderRow}
        footer={!streamingId && <TypingIndicator />}
        onAtBottomChange={setAtBottom}
        handle={thread}
      />
      {isLoaded && !items.length && (
        <div className="fo-welcome">
          {Welcome ? renderSlot(Welcome, {}) : <span className="fo-welcome-words">{strings.welcome}</span>}
        </div>
      )}
      {!isAtBottom && (
        <IconButton
          className="fo-icon-button fo-jump"
          d={ARROW_DOWN}
          label={strings.jumpToLatest}
          onClick={jumpToEnd}
        />
      )}
    </div>
  )
})
