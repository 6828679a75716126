import { AgentChat, ChatLauncher, ThreadList } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { createElement } from 'react'
import { renderToString } from 'react-dom/server'
import { expect, it, vi } from 'vitest'

it('renders on a server, with no warning and no request', () => {
  const logged = vi.spyOn(console, 'error')
  const adapter = scriptedAdapter()
  const chat = createElement(AgentChat, { adapter, id: 'a', youAre: 'a host', greeting: 'Welcome in' })
  const html = renderToString(createElement(ChatLauncher, { defaultOpen: true }, createElement(ThreadList), chat))
  expect(html).toContain('Welcome in')
  expect([...logged.mock.calls, ...adapter.requests]).toEqual([])
})
