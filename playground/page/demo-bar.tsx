import { type ReactElement, useRef } from 'react'
import type { Script } from '../demo/script.ts'
import type { Subject } from './subject.ts'

/** Says that no model is at work, and offers what the script expects to hear next. */
export function DemoBar({ demo, subject }: { demo: Script; subject: Subject }): ReactElement {
  const bar = useRef<HTMLElement>(null)
  const { standing, isBusy, isWaiting, say } = subject
  const replies = isBusy ? [] : demo.replies(standing)

  function pick(reply: string): void {
    // The button is about to go. From the bar, Tab leads to the next replies.
    bar.current?.focus()
    say(reply)
  }

  return (
    <section ref={bar} className="demo-bar" aria-label="Demo script" tabIndex={-1} aria-busy={isBusy}>
      <p>
        <b>Demo script</b> No model is running.
      </p>
      <div>
        {replies.map((reply) => (
          <button key={reply} type="button" onClick={() => pick(reply)}>
            {reply}
          </button>
        ))}
        {isWaiting && <span>A tool is waiting for you, above.</span>}
        {!isBusy && !replies.length && <span>That’s the end. Start over, or pick a real model.</span>}
      </div>
    </section>
  )
}
