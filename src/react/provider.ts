'use client'

import { createElement, type ReactElement, type ReactNode } from 'react'
import { type AgentDefaults, Defaults, useDefaults } from './defaults.ts'

/** Sets defaults for every hook and component below it. */
export function AgentProvider({ children, ...own }: AgentDefaults & { children?: ReactNode }): ReactElement {
  return createElement(Defaults.Provider, { value: useDefaults(own) }, children)
}
