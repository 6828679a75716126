'use client'
import { memo, type ReactElement } from 'react'
import type { Source } from '../../core/model/message.ts'
import { lazyModule } from '../lazy-module.ts'
import type { MarkdownComponents } from './link-context.ts'
import { toPlainText } from './plain-text.ts'

export interface MarkdownProps {
  text: string
  /** More text will follow, so half-written syntax at the end is completed or held back. Default: false. */
  streaming?: boolean
  /** What the text cites as `[^id]`: a reply's `sources`. Default: none. */
  sources?: Source[]
  /** Default: those of the surrounding chat. */
  components?: MarkdownComponents
}

const useRenderer = /* @__PURE__ */ lazyModule(() => import('./document.tsx'))

/** Starts fetching the renderer, and turns true once `Markdown` shows its final layout. */
export const useMarkdownReady = (): boolean => useRenderer() !== undefined

/** Shows GitHub-flavoured markdown, with formulas and footnotes. It runs no code and makes no request, whatever the text holds. */
export const Markdown = /* @__PURE__ */ memo(function Markdown({
  text,
  streaming = false,
  ...rest
}: MarkdownProps): ReactElement {
  const renderer = useRenderer()
  if (renderer) return <renderer.Document text={text} streaming={streaming} {...rest} />
  // While the renderer loads, the stylesheet shows the bare words. As an attribute, they never have to be replaced.
  if (renderer === undefined)
    return <div className="fo-markdown" data-state="loading" data-text={toPlainText(text)} dir="auto" />
  return (
    <div className="fo-markdown" data-state="plain" dir="auto">
      {text}
    </div>
  )
})
