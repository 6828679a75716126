'use client'
import type { ReactElement } from 'react'
import { useCopy } from '../use-copy.ts'

export function CopyButton({ read, label }: { read: () => string; label: string }): ReactElement {
  const { copy, outcome, words = label } = useCopy(read)
  return (
    <button type="button" className="fo-copy" data-state={outcome} onClick={copy}>
      {words}
    </button>
  )
}
