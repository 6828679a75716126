import { render, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { AgentChat, useChatBot } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { StrictMode } from 'react'
import { expect } from 'vitest'

export const never = new Promise(() => {})
export const composer = () => screen.getByRole('textbox', { name: 'Message' })
export const thread = () => within(screen.getByRole('group', { name: 'Conversation' }))
export const button = (name) => screen.queryByRole('button', { name })
export const press = async (name) => userEvent.click(await screen.findByRole('button', { name }))
export const say = (text) => userEvent.type(composer(), `${text}{Enter}`)
export const spoken = () => [...document.querySelectorAll('[aria-live] > *')].map((line) => line.textContent.trim())

/** Renders a chat whose model follows `script`. */
export function show(script = [], props = {}) {
  const adapter = scriptedAdapter(script)
  const chat = { adapter, bot: undefined }
  function Expose() {
    chat.bot = useChatBot()
    return null
  }
  render(
    <StrictMode>
      <AgentChat adapter={adapter} youAre="a host" {...props}>
        <Expose />
      </AgentChat>
    </StrictMode>,
  )
  return { ...chat, reaches: (status) => waitFor(() => expect(chat.bot.store.getState().status).toBe(status)) }
}
