import { memo, type ReactElement, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { lazyModule } from '../lazy-module.ts'
import { MAX_FORMULA } from './formula-syntax.ts'
import { useMarkdownStrings } from './strings.ts'

const useTypesetter = lazyModule(() => import('./typeset.ts'))

function Typeset({ math, isDisplay }: { math: Element; isDisplay: boolean }): ReactElement {
  const { formula } = useMarkdownStrings()
  const box = useRef<HTMLSpanElement>(null)
  const [scrolls, setScrolls] = useState(false)
  useLayoutEffect(() => {
    const element = box.current as HTMLElement
    element.replaceChildren(math)
    // The keyboard must reach a formula that scrolls, and should not have to stop at any other.
    const observer = new ResizeObserver(() => setScrolls(element.scrollWidth > element.clientWidth + 1))
    observer.observe(element)
    return () => observer.disconnect()
  }, [math])
  return (
    <span
      ref={box}
      className="fo-formula"
      data-display={isDisplay || undefined}
      dir="ltr"
      translate="no"
      {...(scrolls && { tabIndex: 0, role: 'group', 'aria-label': formula })}
    />
  )
}

interface FormulaProps {
  /** Shown if the formula is unfinished, is wrong, or the typesetter cannot be fetched. */
  source: string
  tex?: string
  isDisplay: boolean
}

export const Formula = memo(function Formula({ source, tex, isDisplay }: FormulaProps): ReactElement {
  const typesetter = useTypesetter()
  const math = useMemo(
    () => (tex && tex.length <= MAX_FORMULA ? typesetter?.typeset(tex, isDisplay) : undefined),
    [typesetter, tex, isDisplay],
  )
  if (math) return <Typeset math={math} isDisplay={isDisplay} />
  return (
    <code
      className="fo-formula-source"
      data-display={isDisplay || undefined}
      data-state={tex && typesetter === undefined ? 'loading' : undefined}
      dir="ltr"
      translate="no"
    >
      {source.trim()}
    </code>
  )
})
