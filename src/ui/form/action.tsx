import type { ComponentPropsWithoutRef, MouseEvent, ReactElement } from 'react'

/** A press leaves focus where it is: a blur could bring up an error, and move its target from under the click. */
export const keepFocus = (event: MouseEvent): void => event.preventDefault()

export const Action = (props: ComponentPropsWithoutRef<'button'>): ReactElement => (
  <button type="button" className="fo-button" onMouseDown={keepFocus} {...props} />
)

/** Focuses the first control in an element, or else the element. */
export function focusIn(element: Element | null | undefined): void {
  const control = element?.querySelector('input, select, textarea') ?? element?.querySelector('button, [tabindex]')
  const target = (control ?? element) as HTMLElement | null | undefined
  target?.focus()
}
