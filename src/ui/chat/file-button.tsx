'use client'
import { type ComponentPropsWithoutRef, type ReactElement, useRef } from 'react'
import { IconButton } from '../buttons.tsx'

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
          // Or choosing the same file again would change nothing.
          target.value = ''
        }}
      />
    </>
  )
}
