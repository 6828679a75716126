'use client'

import { useStore } from 'zustand'
import { type OutboxActions, type OutboxState, outboxOf, type Sender } from './outbox.ts'
import { useDraft } from './use-bot.ts'
import { useCanSend } from './use-can-send.ts'

export interface UseComposerResult extends OutboxState, OutboxActions {
  text: string
  setText(text: string): void
  /** Whether there is any text or image to send. */
  canSend: boolean
}

/** All that a composer does but its markup: the saved draft, images on their way, and a send that loses nothing. */
export function useComposer(bot: Sender): UseComposerResult {
  const [text, setText] = useDraft(bot)
  const { store, ...actions } = outboxOf(bot)
  const state = useStore(store)
  return { ...state, ...actions, text, setText, canSend: useCanSend(bot) }
}
