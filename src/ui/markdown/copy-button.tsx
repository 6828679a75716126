'use client'
import { type ReactElement, useEffect, useState } from 'react'
import { useStrings } from '../strings.ts'
import { markdownStrings } from './strings.ts'

const OUTCOME_SHOWN_MS = 2000

/** Copies what `read` returns, and says for a moment whether that worked. */
export function CopyButton({ read, label }: { read: () => string; label: string }): ReactElement {
  const strings = useStrings(markdownStrings)
  const [outcome, setOutcome] = useState<'copied' | 'copyFailed'>()
  useEffect(() => {
    if (!outcome) return
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_SHOWN_MS)
    return () => clearTimeout(timer)
  }, [outcome])

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(read())
      setOutcome('copied')
    } catch {
      setOutcome('copyFailed')
    }
  }
  return (
    <button type="button" className="fo-copy" data-state={outcome} onClick={copy}>
      {outcome ? strings[outcome] : label}
    </button>
  )
}
