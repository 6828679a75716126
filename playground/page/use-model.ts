import { type Adapter, proxyAdapter } from 'frontoffice'
import { useState } from 'react'
import { connect } from '../models/connect.ts'
import { type Connection, PROVIDER_IDS, PROVIDERS, type ProviderId } from '../models/providers.ts'
import { useRemembered } from './use-remembered.ts'

/** The providers whose keys the dev server holds. A built site has none. */
export const SERVED: ProviderId[] = PROVIDER_IDS.filter((id) => import.meta.env.SERVED?.split(',').includes(id))

export type Choice = { via: 'demo' } | { via: 'server' | 'page'; connection: Connection }

export interface Model {
  choice: Choice
  label: string
  /** Absent for the demo, where each example has its own script. */
  adapter?: Adapter
}

const DEMO: Model = { choice: { via: 'demo' }, label: 'Demo script' }

function modelOf(choice: Choice): Model {
  if (choice.via === 'demo') return DEMO
  const { provider, model } = choice.connection
  const { label } = PROVIDERS[provider]
  return choice.via === 'server'
    ? { choice, label: `${label} (.env)`, adapter: proxyAdapter({ url: `/api/${provider}` }) }
    : { choice, label: model ?? label, adapter: connect(choice.connection) }
}

const stillWorks = (choice: Choice): boolean => choice.via !== 'server' || SERVED.includes(choice.connection.provider)

/** Choosing throws if a setting is wrong. A key is never stored, so a choice that has one ends with the page. */
export function useModel(): [Model, (choice: Choice) => void] {
  const [remembered, remember] = useRemembered('model', DEMO.choice)
  const [model, setModel] = useState(() => (stillWorks(remembered) ? modelOf(remembered) : DEMO))
  function choose(choice: Choice): void {
    setModel(modelOf(choice))
    remember(choice.via === 'page' && choice.connection.apiKey ? DEMO.choice : choice)
  }
  return [model, choose]
}
