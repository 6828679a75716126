import type { ComponentPropsWithoutRef, ReactElement } from 'react'

/** A press leaves focus where it is. A blur could bring up an error, which would move the button from under the click. */
export const Action = (props: ComponentPropsWithoutRef<'button'>): ReactElement => (
  <button type="button" className="fo-button" onMouseDown={(event) => event.preventDefault()} {...props} />
)

/** Focuses the first control in an element, or else the element. */
export function focusIn(element: Element | null | undefined): void {
  const control = element?.querySelector('input, select, textarea') ?? element?.querySelector('button, [tabindex]')
  const target = (control ?? element) as HTMLElement | null | undefined
  target?.focus()
}
