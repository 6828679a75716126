// The plain UI given to kits that bring only a hook.
import { useLayoutEffect, useRef, useState } from 'react'

/** Holds its own state, so typing never re-renders the thread. */
export function Composer({ onSend }) {
  const [text, setText] = useState('')
  const onKeyDown = (event) => {
    if (event.key !== 'Enter') return
    event.preventDefault()
    onSend(text)
    setText('')
  }
  return <textarea value={text} onChange={(event) => setText(event.target.value)} onKeyDown={onKeyDown} />
}

/** Stays at the bottom from a ResizeObserver, which forces no extra layout. */
export function Pinned({ children, className = 'skip' }) {
  const ref = useRef()
  useLayoutEffect(() => {
    const scroller = ref.current
    const observer = new ResizeObserver(() => (scroller.scrollTop = scroller.scrollHeight))
    observer.observe(scroller.firstChild)
    return () => observer.disconnect()
  }, [])
  return (
    <div className="scroller" ref={ref}>
      <div className={className}>{children}</div>
    </div>
  )
}
