import 'fake-indexeddb/auto'
import { act, render, renderHook, screen, waitFor } from '@testing-library/react'
import {
  AgentProvider,
  createBot,
  defineSkill,
  indexedDbMemory,
  inMemory,
  useBot,
  useStreamingMessage,
} from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { StrictMode } from 'react'
import { describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, gate, never, textsOf, toolThat } from '../support/bots.ts'

const youAre = 'a helper'

describe('useBot', () => {
  it('sends once under StrictMode, and nothing by rendering', async () => {
    const adapter = scriptedAdapter([{ text: 'Hello', delayMs: 20 }])
    const { result } = renderHook(() => useBot({ adapter, youAre }), { wrapper: StrictMode })
    expect([result.current.status, adapter.requests]).toEqual(['idle', []])
    expect(await act(() => result.current.sendMessage('Hi'))).toBe('Hello')
    expect([result.current.messages.length, adapter.requests.length]).toEqual([2, 1])
  })

  it('shows no error once a retry that a listener began has succeeded', async () => {
    const adapter = scriptedAdapter([new Error('Offline'), { text: 'Hello', delayMs: 20 }])
    const { result } = renderHook(() => useBot({ adapter, youAre }))
    const retried = new Promise((resolve) => result.current.bot.on('did-fail', () => resolve(result.current.retry())))
    await act(() => Promise.all([result.current.sendMessage('Hi'), retried]))
    expect(result.current).toMatchObject({ status: 'idle', error: undefined, messages: [{}, { text: 'Hello' }] })
  })

  it('restarts nothing for inline options, and lets a waiting tool see the latest props', async () => {
    const adapter = scriptedAdapter([calling('price'), 'Told'])
    const { result, rerender } = renderHook(
      (price) =>
        useBot({
          adapter: { stream: adapter.stream },
          youAre,
          skill: defineSkill({
            name: 'shop',
            yourJobIfYouChooseToAcceptItIs: 'to sell',
            stateSchema: z.object({ item: z.string() }),
            tools: { price: toolThat(() => price, { needsApproval: true }) },
          }),
        }),
      { initialProps: 5 },
    )
    const { bot, sendMessage } = result.current
    act(() => void sendMessage('How much?'))
    await waitFor(() => expect(result.current.approvals).toHaveLength(1))
    rerender(7)
    await act(() => result.current.approve('call_1'))
    await waitFor(() => expect(result.current.status).toBe('idle'))
    expect(result.current).toMatchObject({ bot, sendMessage })
    expect(adapter.requests[1].messages.at(-1).text).toBe('7')
  })

  it('swaps when its skill prop becomes another', async () => {
    const adapter = scriptedAdapter(() => 'Ok')
    const { result, rerender } = renderHook(
      (name) => useBot({ adapter, youAre, skill: defineSkill({ name, yourJobIfYouChooseToAcceptItIs: `to ${name}` }) }),
      { initialProps: 'greet' },
    )
    rerender('book')
    await act(() => result.current.sendMessage('Hi'))
    expect(adapter.requests[0].system).toContain('to book')
  })

  it('sets error instead of rejecting, and clears it on retry', async () => {
    const adapter = scriptedAdapter([new Error('Down'), 'Up'])
    const { result } = renderHook(() => useBot({ adapter, youAre }))
    await act(() => result.current.sendMessage(''))
    expect(result.current.error.code).toBe('invalid-input')
    await act(() => result.current.sendMessage('Hi'))
    expect(result.current).toMatchObject({ status: 'error', error: { message: 'Down' } })
    await act(() => result.current.retry())
    expect(result.current).toMatchObject({ status: 'idle', error: undefined })
  })

  it('does not render while a reply streams, though useStreamingMessage does', async () => {
    const end = gate()
    const adapter = scriptedAdapter([{ text: 'word '.repeat(30), until: end.promise }], {
      chunkSize: 5,
      chunkDelayMs: 10,
    })
    const bot = createBot({ adapter, youAre, id: 'quiet', memory: inMemory() })
    const rendered = vi.fn(() => useBot(bot))
    renderHook(rendered)
    const { result } = renderHook(() => useStreamingMessage(bot))
    act(() => void bot.sendMessage('Go'))
    await waitFor(() => expect(result.current?.text).toBeTruthy())
    rendered.mockClear()
    await waitFor(() => expect(result.current.text).toHaveLength(150), { timeout: 10_000 })
    expect(rendered).not.toHaveBeenCalled()
    end.open()
    await waitFor(() => expect(result.current).toBeUndefined())
  })

  it('without an id ends with its component, and saves nothing', async () => {
    const memory = inMemory()
    const adapter = scriptedAdapter([{ text: 'Half', until: never }])
    const { result, unmount } = renderHook(() => useBot({ adapter, youAre, memory }))
    const sent = act(async () => ({ reply: result.current.sendMessage('Hi') }))
    const { reply } = await sent
    await waitFor(() => expect(result.current.bot.store.getState().streaming?.text).toBe('Half'))
    unmount()
    expect(await reply).toBe('Half')
    expect(await memory.queryConversations()).toEqual([])
  })
})

describe('useBot with an id', () => {
  it('saves to IndexedDB', async () => {
    const { result } = renderHook(() => useBot({ id: 'saved', adapter: scriptedAdapter(['Hello']), youAre }))
    expect(result.current.status).toBe('loading')
    await act(() => result.current.sendMessage('Hi'))
    const later = createBot({ id: 'saved', adapter: scriptedAdapter(), youAre, memory: indexedDbMemory() })
    await later.ready
    expect(textsOf(later)).toEqual(['Hi', 'Hello'])
  })

  it('is the same bot anywhere, even where only the id is known and comes first', async () => {
    const adapter = scriptedAdapter(['Hello'])
    function Badge() {
      const { messages, sendMessage } = useBot('shared')
      return (
        <button type="button" onClick={() => sendMessage('Hi')}>
          {messages.length}
        </button>
      )
    }
    const Chat = () => (
      <p>
        {useBot({ id: 'shared', adapter, youAre, greeting: 'Welcome' })
          .messages.map(({ text }) => text)
          .join()}
      </p>
    )
    render(
      <StrictMode>
        <Badge />
        <Chat />
      </StrictMode>,
    )
    act(() => screen.getByRole('button', { name: '1' }).click())
    expect(await screen.findByText('Welcome,Hi,Hello')).toBeVisible()
    expect(screen.getByRole('button')).toHaveTextContent('3')
  })

  it('lands a reply in the conversation that asked, whatever is mounted by then', async () => {
    const end = gate()
    const adapter = scriptedAdapter([{ text: 'For the first', until: end.promise }])
    const { result, rerender } = renderHook((id) => useBot({ id, adapter, youAre }), { initialProps: 'first' })
    const { reply } = await act(async () => ({ reply: result.current.sendMessage('Hi') }))
    rerender('second')
    end.open()
    await act(() => reply)
    expect(result.current.messages).toEqual([])
    rerender('first')
    expect(textsOf(result.current.bot)).toEqual(['Hi', 'For the first'])
  })

  it("stops every run when the scope changes, and shows only the next user's", async () => {
    const adapter = scriptedAdapter(() => ({ text: 'Secret', until: never }))
    const memory = inMemory()
    let chat
    function Chat({ id }) {
      chat = useBot({ id, youAre })
      return null
    }
    const app = (scope, id) => (
      <AgentProvider adapter={adapter} memory={memory} scope={scope}>
        <Chat id={id} />
      </AgentProvider>
    )
    const { rerender } = render(app('ann', 'hidden'))
    const { hidden } = await act(async () => ({ hidden: chat.sendMessage('One') }))
    rerender(app('ann', 'shown'))
    const { shown } = await act(async () => ({ shown: chat.sendMessage('Two') }))
    await waitFor(() => expect(adapter.requests).toHaveLength(2))
    rerender(app('bo', 'shown'))
    expect(await act(() => Promise.all([hidden, shown]))).toEqual(['Secret', 'Secret'])
    await waitFor(() => expect(chat).toMatchObject({ status: 'idle', messages: [] }))
    expect(await memory.getStats('ann')).toMatchObject({ conversations: 2 })
    expect(await memory.getStats('bo')).toMatchObject({ conversations: 0 })
  })
})
