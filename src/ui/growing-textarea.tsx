import { type ComponentPropsWithoutRef, type ReactElement, type RefObject, useRef } from 'react'
import { useIsomorphicLayoutEffect } from './use-isomorphic-layout-effect.ts'

/** More than the tallest textarea can show, so that a long paste is not laid out twice. */
const MAX_COPIED = 5000
/** An app may style the textarea by its tag, which does not reach the copy. */
const FONT = ['fontFamily', 'fontSize', 'fontWeight', 'letterSpacing', 'lineHeight'] as const

const copies = /* @__PURE__ */ new WeakMap<Element, Text>()

/** Resizes a `GrowingTextarea` to its text. Call it after setting `value` directly. */
export function fitToText(textarea: HTMLTextAreaElement): void {
  if (globalThis.CSS?.supports?.('field-sizing', 'content')) return
  const sizer = textarea.nextElementSibling as HTMLElement
  // In a closed shadow root the text is not found twice by an app's tests, nor recorded by session replay.
  const copy = copies.get(sizer) ?? sizer.attachShadow({ mode: 'closed' }).appendChild(new Text())
  copies.set(sizer, copy)
  const text = (textarea.value || textarea.placeholder).slice(0, MAX_COPIED)
  if (copy.data === text) return
  const style = getComputedStyle(textarea)
  Object.assign(sizer.style, Object.fromEntries(FONT.map((name) => [name, style[name]])))
  copy.data = text
}

interface GrowingTextareaProps extends ComponentPropsWithoutRef<'textarea'> {
  textareaRef?: RefObject<HTMLTextAreaElement | null>
}

/**
 * A textarea that takes the size of its text. Before Safari 26.2 and Firefox 152, which brought `field-sizing`, it
 * shares a grid cell with an invisible copy of that text. The copy costs a second layout for each key.
 */
export function GrowingTextarea({ textareaRef, ...native }: GrowingTextareaProps): ReactElement {
  const ownRef = useRef<HTMLTextAreaElement>(null)
  const ref = textareaRef ?? ownRef
  useIsomorphicLayoutEffect(() => fitToText(ref.current as HTMLTextAreaElement))
  return (
    <div className="fo-growing">
      <textarea rows={1} cols={1} {...native} ref={ref as RefObject<HTMLTextAreaElement>} />
      <div className={native.className} />
    </div>
  )
}
