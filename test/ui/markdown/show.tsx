import { render, renderHook, waitFor } from '@testing-library/react'
import { beforeAll, expect } from 'vitest'
import { Markdown, useMarkdownReady } from '../../../src/ui/markdown/markdown.tsx'

beforeAll(async () => {
  const { result } = renderHook(useMarkdownReady)
  await waitFor(() => expect(result.current).toBe(true), { timeout: 15_000 })
})

export function show(text, streaming = false) {
  const view = render(<Markdown text={text} streaming={streaming} />)
  return {
    root: view.container.firstElementChild,
    update: (next, stillStreaming = true) => view.rerender(<Markdown text={next} streaming={stillStreaming} />),
    unmount: view.unmount,
  }
}

export function html(text, streaming = false) {
  const { root, unmount } = show(text, streaming)
  const markup = root.innerHTML
  unmount()
  return markup.replaceAll(' target="_blank" rel="noopener noreferrer"', '')
}
