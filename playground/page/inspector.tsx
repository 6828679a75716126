import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { useStore } from 'zustand'
import { Entry, Json } from './code.tsx'
import { type Happening, recorderOf } from './recorder.ts'
import { Requests } from './requests.tsx'
import { Source } from './source.tsx'
import { useRemembered } from './use-remembered.ts'
import './inspector.css'

interface InspectorProps {
  exampleId: string
  /** Absent for an example that has no bot or office. */
  state?: unknown
  isDemo?: boolean
}

function Events({ happenings }: { happenings: Happening[] }): ReactNode {
  if (!happenings.length) return <p className="hint">What an app can listen to with on() appears here as it happens.</p>
  return happenings.map(({ number, name, payload }) => {
    const about = payload as Record<string, string | undefined>
    const summary = (
      <>
        <i>{number}</i>
        <b>{name}</b>
        <span>{about.agentName ?? about.name ?? about.skill ?? about.by ?? about.status}</span>
      </>
    )
    return (
      <Entry key={number} summary={summary}>
        <Json value={payload} />
      </Entry>
    )
  })
}

function moveBetweenTabs({ key, target, currentTarget }: KeyboardEvent): void {
  const tabs = [...currentTarget.children] as HTMLElement[]
  const at = tabs.indexOf(target as HTMLElement)
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[key]
  if (to !== undefined) tabs.at(to)?.focus()
}

export function Inspector({ exampleId, state, isDemo }: InspectorProps): ReactElement {
  const { exchanges, happenings } = useStore(recorderOf(exampleId).store)
  const [chosen, choose] = useRemembered('tab', 'Source')
  const panels: Record<string, ReactNode> = {
    Source: <Source exampleId={exampleId} />,
    ...(!!state && {
      Requests: <Requests exchanges={exchanges} isDemo={isDemo} />,
      Events: <Events happenings={happenings} />,
      State: <Json value={state} />,
    }),
  }
  const counts: Record<string, number> = { Requests: exchanges.length, Events: happenings.length }
  const shown = chosen in panels ? chosen : 'Source'
  return (
    <section className="inspector" aria-label="Inspector">
      <div role="tablist" aria-label="Inspector" onKeyDown={moveBetweenTabs}>
        {Object.keys(panels).map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === shown}
            tabIndex={name === shown ? 0 : -1}
            onFocus={() => choose(name)}
            onClick={() => choose(name)}
          >
            {name} {!!counts[name] && <span>{counts[name]}</span>}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach what scrolls */}
      <div key={shown} role="tabpanel" className="fo-root" aria-label={shown} tabIndex={0}>
        {panels[shown]}
      </div>
    </section>
  )
}
