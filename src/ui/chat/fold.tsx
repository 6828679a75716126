'use client'
import { type ReactElement, type ReactNode, useState } from 'react'
import { Icon } from '../icon.tsx'
import { CHEVRON } from './icons.ts'

/** A disclosure whose contents cost nothing until it is opened. */
export function Fold({
  summary,
  className,
  children,
}: {
  summary: ReactNode
  className?: string
  children: ReactNode
}): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <details className={className} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="fo-summary">
        {summary}
        <Icon d={CHEVRON} />
      </summary>
      {isOpen && children}
    </details>
  )
}
