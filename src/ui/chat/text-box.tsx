import type { ComponentPropsWithoutRef, KeyboardEvent, ReactElement } from 'react'

const MOST_ROWS = 8

/** Safari ends a composition before the key that ended it arrives, and marks that key only by its code. */
export const isComposing = ({ nativeEvent }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229

interface TextBoxProps extends ComponentPropsWithoutRef<'textarea'> {
  value: string
  onEnter(): void
}

/** A textarea that grows with its text, by CSS alone. Shift+Enter starts a new line. */
export const TextBox = ({ onEnter, ...native }: TextBoxProps): ReactElement => (
  <textarea
    className="fo-text-box"
    dir={native.value ? 'auto' : undefined}
    rows={native.value.split('\n', MOST_ROWS).length}
    enterKeyHint="send"
    {...native}
    onKeyDown={(event) => {
      native.onKeyDown?.(event)
      if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
      event.preventDefault()
      onEnter()
    }}
  />
)
