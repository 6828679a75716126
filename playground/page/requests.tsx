import type { Usage } from 'frontoffice'
import type { ReactElement } from 'react'
import { Code, Entry, Json } from './code.tsx'
import type { Exchange } from './recorder.ts'

const count = (tokens = 0): string => tokens.toLocaleString('en')
const percent = (part = 0, whole = 0): string => `${Math.round((100 * part) / (whole || 1))}%`

function Row({ exchange: { number, request, events, usage, outcome, ms = 0 } }: { exchange: Exchange }): ReactElement {
  const calls = new Set(events?.flatMap((event) => (event.type === 'tool-call' ? event.name : [])))
  const summary = (
    <>
      <i>{number}</i>
      <b>{[...calls].join(', ') || (outcome === 'stop' ? 'reply' : (outcome ?? 'streaming…'))}</b>
      <span>{outcome && `${count(Math.round(ms))} ms`}</span>
      {usage && (
        <small>
          <meter aria-label="Cached share" max={usage.input} value={usage.cacheRead ?? 0} />
          {count(usage.input)} in, {count(usage.cacheRead)} cached, {count(usage.output)} out
        </small>
      )}
    </>
  )
  return (
    <Entry summary={summary}>
      <h2>Request</h2>
      <Json value={request} />
      <h2>Response, one event a line</h2>
      <Code language="jsonl" text={events?.map((event) => JSON.stringify(event)).join('\n') ?? ''} />
    </Entry>
  )
}

export function Requests({ exchanges, isDemo }: { exchanges: Exchange[]; isDemo?: boolean }): ReactElement {
  const total = (kind: keyof Usage): number => exchanges.reduce((sum, { usage }) => sum + (usage?.[kind] ?? 0), 0)
  const figures = {
    Requests: count(exchanges.length),
    'Tokens in': count(total('input')),
    'Tokens out': count(total('output')),
    'Cache hits': percent(total('cacheRead'), total('input')),
  }
  return (
    <>
      <dl className="figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <p className="hint">
        {isDemo
          ? 'The requests are exact. With the demo script, tokens and cache hits are estimates.'
          : 'Tokens and cache hits are as the provider reports them.'}
      </p>
      {exchanges.map((exchange) => (
        <Row key={exchange.number} exchange={exchange} />
      ))}
    </>
  )
}
