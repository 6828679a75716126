'use client'
import { createContext, type ReactElement, type ReactNode, useCallback, useContext, useRef } from 'react'

type Announce = (words: string) => void

/** Long enough for a screen reader to pick the words up, and they must not be found there later. */
const KEPT_MS = 7000

const silent: Announce = () => {}
const Announcing = /* @__PURE__ */ createContext(silent)

/** Has a screen reader speak some words, once it has finished what it is saying. */
export const useAnnounce = (): Announce => useContext(Announcing)

/** Adds a live region, unless there is one above. */
export function Announcer({ children }: { children?: ReactNode }): ReactElement {
  const outer = useAnnounce()
  const region = useRef<HTMLDivElement>(null)
  const announce = useCallback((words: string) => {
    const line = document.createElement('div')
    line.textContent = words
    region.current?.append(line)
    setTimeout(() => line.remove(), KEPT_MS)
  }, [])
  return (
    <Announcing.Provider value={outer === silent ? announce : outer}>
      {children}
      {outer === silent && <div ref={region} className="fo-visually-hidden" aria-live="polite" />}
    </Announcing.Provider>
  )
}
