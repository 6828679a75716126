import { type DOMAttributes, type RefObject, useContext } from 'react'
import { ChatContext } from '../chat/context.ts'
import { useIsomorphicLayoutEffect } from '../use-isomorphic-layout-effect.ts'

export function focusIn(element: Element | null | undefined): void {
  const control =
    element?.querySelector('input:not([type=file]), select, textarea') ?? element?.querySelector('button, [tabindex]')
  const target = (control ?? element) as HTMLElement | null | undefined
  target?.focus()
}

export function useFormFocus(form: RefObject<HTMLFormElement | null>, isLocked: boolean): DOMAttributes<Element> {
  const refocus = useContext(ChatContext)?.refocus

  useIsomorphicLayoutEffect(() => {
    const isInField = form.current?.querySelector('.fo-fields')?.contains(document.activeElement)
    if (isLocked && isInField) form.current?.querySelector<HTMLElement>('.fo-form-foot > .fo-button')?.focus()
  }, [form, isLocked])

  useIsomorphicLayoutEffect(() => {
    const element = form.current
    return () => {
      const root = element?.parentElement
      if (!root || !element.contains(document.activeElement)) return
      // Waits until the next form, if there is one, has mounted.
      queueMicrotask(() => {
        if (element.isConnected) return
        if (refocus) refocus()
        else focusIn(root)
      })
    }
  }, [form, refocus])

  return {
    // The browser counts a control under the sticky footer as visible, and does not scroll to it.
    onFocus({ target }) {
      const foot = form.current?.querySelector('.fo-form-foot')
      const isCovered =
        foot && !foot.contains(target) && target.getBoundingClientRect().bottom > foot.getBoundingClientRect().top
      if (isCovered) target.scrollIntoView({ block: 'nearest' })
    },
  }
}
