import { type ComponentPropsWithoutRef, type MouseEvent, type ReactElement, useRef } from 'react'
import { Icon } from './icons.tsx'

interface ButtonProps extends ComponentPropsWithoutRef<'button'> {
  variant?: 'primary' | 'quiet' | 'danger'
}

export const Button = ({ variant, ...native }: ButtonProps): ReactElement => (
  <button type="button" className="fo-button" data-variant={variant} {...native} />
)

/** Stops a press from moving the focus: a blur could show an error and shift the button from under the click. */
export const keepFocus = (event: MouseEvent): void => event.preventDefault()

export const FormButton = (props: ComponentPropsWithoutRef<'button'>): ReactElement => (
  <Button onMouseDown={keepFocus} {...props} />
)

interface IconButtonProps extends ButtonProps {
  d: string
  label: string
}

export const IconButton = ({ d, label, variant, ...native }: IconButtonProps): ReactElement => (
  <button type="button" className="fo-icon-button" data-variant={variant} aria-label={label} title={label} {...native}>
    <Icon d={d} />
  </button>
)

interface FileButtonProps extends Pick<ComponentPropsWithoutRef<'input'>, 'accept' | 'multiple' | 'capture'> {
  d: string
  label: string
  onFiles(files: File[]): void
}

export function FileButton({ d, label, onFiles, ...native }: FileButtonProps): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <IconButton d={d} label={label} data-capture={native.capture} onClick={() => input.current?.click()} />
      <input
        {...native}
        ref={input}
        type="file"
        style={{ display: 'none' }}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])])
          // Without this, choosing the same file again would fire no change event.
          target.value = ''
        }}
      />
    </>
  )
}
