import {
  AgentChat,
  ChatLauncher,
  ThreadList,
} from 'frontoffice'
import { type ReactElement, useState } from 'react'
import { helper } from './bot.ts'
import './shop.css'

// Keep the thread's id wherever you like, such as in the URL.
interface Props {
  thread: string
  onThreadChange(id: string): void
}

export function App({
  thread,
  onThreadChange,
}: Props): ReactElement {
  const [isListing, setListing] = useState(false)

  function open(id: string): void {
    onThreadChange(id)
    setListing(false)
  }

  return (
    <div className="shop">
      <h2>Lumen</h2>
      <p>Lamps for long evenings, from a made-up shop.</p>
      <ChatLauncher title="Lumen support" defaultOpen>
        <button
          type="button"
          className="history"
          aria-expanded={isListing}
          onClick={() => setListing(!isListing)}
        >
          Your conversations
        </button>
        {isListing ? (
          <ThreadList
            name={helper.name}
            value={thread}
            onChange={open}
          />
        ) : (
          <AgentChat id={thread} {...helper} />
        )}
      </ChatLauncher>
    </div>
  )
}
