import { inMemory, useBot } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { createElement } from 'react'
import { renderToString } from 'react-dom/server'
import { expect, it, vi } from 'vitest'

it('a server renders without loading, and keeps no bot between requests', async () => {
  const memory = inMemory()
  const load = vi.spyOn(memory, 'load')
  function Chat({ greeting }) {
    const { status, messages } = useBot({
      id: 'same',
      adapter: scriptedAdapter(),
      youAre: 'a helper',
      memory,
      greeting,
    })
    return `${status}: ${messages[0].text}`
  }
  const pages = ['Hello Ann', 'Hello Bo'].map((greeting) => renderToString(createElement(Chat, { greeting })))
  await new Promise((resolve) => setTimeout(resolve, 20))
  expect(pages).toEqual(['loading: Hello Ann', 'loading: Hello Bo'])
  expect(load).not.toHaveBeenCalled()
})
