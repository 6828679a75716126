import { act, render, renderHook, screen, waitFor } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import {
  AgentChat,
  AgentError,
  ChatComposer,
  ChatLauncher,
  ChatMessage,
  ChatRoot,
  ChatThread,
  createBot,
  inMemory,
  StringsProvider,
  useComposer,
} from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { Profiler } from 'react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import { describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { button, composer, press, say, show, thread } from './show.tsx'

const host = (script = [], options = {}) =>
  createBot({ adapter: scriptedAdapter(script), youAre: 'a host', ...options })

describe('the parts', () => {
  it('compose on their own, and forward native props', async () => {
    render(
      <ChatRoot bot={host(['Hi there'])}>
        <ChatComposer data-testid="top" className="mine" />
        <ChatThread />
      </ChatRoot>,
    )
    await say('Hello')
    await waitFor(() => expect(thread().getByText('Hi there')).toBeVisible())
    expect(screen.getByTestId('top')).toHaveClass('fo-composer', 'mine')
  })

  it('name the fix when they are outside a chat', () => {
    expect(() => renderToString(<ChatThread />)).toThrow('render it inside <ChatRoot>')
  })

  it('show another bot’s messages and draft when given another', async () => {
    const [first, second] = [host([], { greeting: 'First' }), host([], { greeting: 'Second' })]
    const { rerender } = render(<AgentChat bot={first} />)
    await userEvent.type(composer(), 'Half a')
    rerender(<AgentChat bot={second} />)
    expect(thread().getByText('Second')).toBeVisible()
    expect(composer()).toHaveValue('')
    rerender(<AgentChat bot={first} />)
    expect(composer()).toHaveValue('Half a')
  })

  it('hydrate without a warning, and keep what was typed before', async () => {
    const options = { adapter: scriptedAdapter(), youAre: 'a host', stateSchema: z.object({ town: z.string() }) }
    const chat = <AgentChat {...options} id="hydrated" memory={inMemory()} greeting="**Hi**" suggestions={['Menu']} />
    const container = document.body.appendChild(document.createElement('div'))
    container.innerHTML = renderToString(chat)
    composer().value = 'Early'
    const logged = vi.spyOn(console, 'error')
    const onRecoverableError = vi.fn()
    const root = await act(async () => hydrateRoot(container, chat, { onRecoverableError }))
    await screen.findByRole('textbox', { name: /Town/ })
    expect([...onRecoverableError.mock.calls, ...logged.mock.calls]).toEqual([])
    expect(composer()).toHaveValue('Early')
    expect(button('Send')).toHaveAttribute('aria-disabled', 'false')
    act(() => root.unmount())
    logged.mockRestore()
  })
})

describe('rendering', () => {
  function countRows() {
    const rendered = []
    function Message(props) {
      rendered.push(props.message.text)
      return <ChatMessage {...props} />
    }
    return { rendered, components: { Message } }
  }

  it('touches only the reply’s row while it streams, and no row while the person types', async () => {
    const { rendered, components } = countRows()
    let more
    const adapter = {
      async *stream() {
        yield { type: 'text', text: 'One' }
        await new Promise((resolve) => (more = resolve))
        yield { type: 'text', text: ' two' }
        await new Promise(() => {})
      },
    }
    render(<AgentChat adapter={adapter} youAre="a host" greeting="Welcome" components={components} />)
    await say('Count')
    await thread().findByText('One')
    rendered.length = 0
    await userEvent.type(composer(), 'Typing')
    more()
    await thread().findByText('One two')
    expect(rendered).toEqual(['One two'])
  })

  it('does not happen at all for a keystroke after the first', async () => {
    const onRender = vi.fn()
    const bot = host()
    render(
      <Profiler id="chat" onRender={onRender}>
        <ChatRoot bot={bot}>
          <ChatComposer />
        </ChatRoot>
      </Profiler>,
    )
    await userEvent.type(composer(), 'T')
    onRender.mockClear()
    await userEvent.keyboard('yping')
    expect(bot.store.getState().draft).toBe('Typing')
    expect(onRender).not.toHaveBeenCalled()
  })

  it('touches no row when the app renders again with the same inline options', () => {
    const { rendered, components } = countRows()
    const adapter = scriptedAdapter()
    const app = () => (
      <AgentChat adapter={adapter} youAre="a host" greeting="Hi" components={{ ...components }} toolViews={{}} />
    )
    const { rerender } = render(app())
    rerender(app())
    expect(rendered).toEqual(['Hi'])
  })

  it('mounts only the end of 10,000 messages', () => {
    const { rendered, components } = countRows()
    const initialMessages = Array.from({ length: 10_000 }, (_, index) => ({ role: 'user', text: `Line ${index}` }))
    show([], { initialMessages, components })
    expect(rendered).toContain('Line 9999')
    expect(new Set(rendered).size).toBeLessThan(100)
  })

  it('keeps one element for a saved message from the queue to the transcript', async () => {
    const memory = inMemory()
    let open
    const opening = new Promise((resolve) => (open = resolve))
    const { reaches } = show(['Hi'], {
      id: 'slow',
      memory: { ...memory, load: (key) => opening.then(() => memory.load(key)) },
    })
    await say('Hello')
    const bubble = thread().getByText('Hello')
    open()
    await reaches('idle')
    expect(thread().getByText('Hello')).toBe(bubble)
  })
})

describe('useComposer', () => {
  it('keeps the text beside a refused file, and then sends it', async () => {
    const bot = host(['Hi'])
    const { result } = renderHook(() => useComposer(bot))
    expect(result.current.canSend).toBe(false)
    act(() => result.current.setText('Hello'))
    act(() => result.current.attach([new File([], 'empty.png')]))
    await waitFor(() =>
      expect(result.current.refusals).toMatchObject([{ name: 'empty.png', error: { code: 'invalid-image' } }]),
    )
    expect(result.current).toMatchObject({ text: 'Hello', attachments: [], canSend: true })
    expect(await act(() => result.current.send())).toBe(true)
    expect(result.current).toMatchObject({ text: '', refusals: [] })
    expect(bot.store.getState().messages[0].text).toBe('Hello')
  })
})

describe('strings', () => {
  it('come from the prop, then the provider, then English', async () => {
    render(
      <StringsProvider strings={{ send: 'Senden', retry: 'Nochmal', errorText: ({ code }) => `Fehler ${code}` }}>
        <AgentChat bot={host([new AgentError('network', 'Offline')])} strings={{ send: 'Los', message: undefined }} />
      </StringsProvider>,
    )
    await userEvent.type(composer(), 'Hallo')
    await press('Los')
    expect(await screen.findByText('Fehler network')).toBeVisible()
    expect(button('Nochmal')).toBeVisible()
  })

  it('have a different key in every area, since they share one object', () => {
    const areas = Object.values(import.meta.glob('../../../src/ui/*/*strings.ts', { eager: true }))
    const keys = areas.flatMap(Object.values).flatMap(Object.keys)
    expect(keys).toContain('send')
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([])
  })
})

describe('the launcher', () => {
  it('mounts the chat when first opened, moves the focus, and keeps the chat when closed', async () => {
    render(
      <ChatLauncher title="Support">
        <AgentChat adapter={scriptedAdapter(['Hi there'])} youAre="a host" />
      </ChatLauncher>,
    )
    expect(document.querySelector('textarea')).toBeNull()
    await press('Support')
    await userEvent.keyboard('Hello{Enter}')
    await thread().findByText('Hi there')
    await userEvent.keyboard('{Escape}')
    expect(screen.queryByRole('dialog')).toBeNull()
    expect(button('Support')).toHaveFocus()
    await userEvent.keyboard('{Enter}')
    await waitFor(() => expect(thread().getByText('Hi there')).toBeVisible())
  })

  it('leaves the focus alone when it opens by itself', () => {
    render(
      <ChatLauncher defaultOpen>
        <AgentChat bot={host()} />
      </ChatLauncher>,
    )
    expect(composer()).not.toHaveFocus()
  })
})
