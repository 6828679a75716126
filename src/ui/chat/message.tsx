'use client'
import type { ReactElement } from 'react'
import type { ChatMessageProps } from './context.ts'
import { Reply } from './reply.tsx'
import { UserBubble } from './user-bubble.tsx'

/** One message as the thread shows it by default, for a replacement to wrap or fall back on. */
export const ChatMessage = ({ message, state }: ChatMessageProps): ReactElement =>
  message.role === 'user' ? <UserBubble message={message} state={state} /> : <Reply message={message} state={state} />
