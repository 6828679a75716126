'use client'
import { type ReactElement, type ReactNode, useEffect } from 'react'
import { useAnnounce } from '../announcer.tsx'
import { Icon } from '../icon.tsx'
import { useStrings } from '../strings.ts'
import { ALERT } from './icons.ts'
import { chatStrings } from './strings.ts'

/** Something amiss, shown and announced. `children` are what can be done about it. */
export function Notice({
  text,
  isError,
  children,
}: {
  text: string
  isError?: boolean
  children?: ReactNode
}): ReactElement {
  const announce = useAnnounce()
  const { errorSaid } = useStrings(chatStrings)
  const spoken = isError ? `${errorSaid} ${text}` : text
  useEffect(() => {
    // Deferred, so that what comes and goes at once is not spoken, and nothing twice under StrictMode.
    const timer = setTimeout(() => announce(spoken))
    return () => clearTimeout(timer)
  }, [announce, spoken])
  return (
    <div className="fo-notice" data-state={isError ? 'error' : 'note'}>
      <Icon d={ALERT} />
      <span>
        <bdi>{text}</bdi>
      </span>
      {children}
    </div>
  )
}
