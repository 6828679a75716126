'use client'
import { type DOMAttributes, type MouseEvent, useRef } from 'react'

const buttonOf = ({ target }: MouseEvent): Element | null => (target as Element).closest('.fo-button, .fo-icon-button')
const nameOf = (button: Element): string | null => button.getAttribute('aria-label') ?? button.textContent

/**
 * A button often gives way to another, such as Stop or the next Approve. These handlers keep the second half of a
 * double click from whatever took its place.
 */
export function useDoubleClickGuard(): DOMAttributes<Element> {
  const first = useRef<{ button: Element; name: string | null } | null>(null)

  function swallowStray(event: MouseEvent): void {
    if (event.detail < 2 || !first.current) return
    const { button, name } = first.current
    if (buttonOf(event) === button && nameOf(button) === name) return
    event.preventDefault()
    event.stopPropagation()
  }
  return {
    onMouseDownCapture(event) {
      const button = buttonOf(event)
      if (event.detail < 2) first.current = button && { button, name: nameOf(button) }
      swallowStray(event)
    },
    onClickCapture: swallowStray,
  }
}
