import { useEffect } from 'react'
import type { Bot } from '../../core/bot/contract.ts'
import { useAnnounce } from '../announcer.tsx'
import { toPlainText } from '../markdown/plain-text.ts'
import { isFromOutside } from './context.ts'
import { useChatStrings } from './strings.ts'

/** A live region cannot be paused or skimmed, so a longer reply is better read in the thread. */
const MAX_ANNOUNCED = 1000

/** Tells screen readers of finished replies, messages from outside, and calls that wait for the person. */
export function useChatAnnouncements(bot: Bot): void {
  const announce = useAnnounce()
  const strings = useChatStrings()
  useEffect(() => {
    function announceMessage(speaker: string, text: string): void {
      const rest = text.length > MAX_ANNOUNCED ? `… ${strings.replyContinues}` : ''
      announce(`${speaker} ${toPlainText(text.slice(0, MAX_ANNOUNCED))}${rest}`)
    }
    const offReply = bot.on('did-reply', ({ text }) => announceMessage(strings.assistantSaid, text))
    const offApproval = bot.on('did-request-approval', ({ name, awaits }) => {
      const need = awaits === 'answer' ? strings.needsAnswer : strings.needsApproval
      announce(`${strings.toolTitle(name)}: ${need}. ${awaits === 'repeat' ? strings.mayHaveRun : ''}`)
    })
    // A message from outside usually arrives through storage, so it is found in the store.
    const known = new Set(
      bot.store
        .getState()
        .messages.filter(isFromOutside)
        .map(({ id }) => id),
    )
    const offStore = bot.store.subscribe(({ messages, isLoaded }, before) => {
      if (messages === before.messages) return
      for (const { id, author, text } of messages.filter(isFromOutside)) {
        if (isLoaded && !known.has(id)) announceMessage(`${author}:`, text)
        known.add(id)
      }
    })
    return () => {
      offReply()
      offApproval()
      offStore()
    }
  }, [bot, announce, strings])
}
