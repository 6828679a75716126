'use client'
import { createContext, createElement, type ReactElement, type ReactNode, useContext } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { launcherStrings } from './chat/launcher-strings.ts'
import type { chatStrings } from './chat/strings.ts'
import type { formStrings } from './form/strings.ts'
import type { markdownStrings } from './markdown/strings.ts'
import type { officeStrings } from './office/strings.ts'
import type { threadStrings } from './threads/strings.ts'

type Flat<Parts> = { [Key in keyof Parts]: Parts[Key] }

/** Every word that the components show or announce. Each area keeps its defaults, so that they load with it. */
export type Strings = Flat<
  typeof launcherStrings &
    typeof threadStrings &
    typeof chatStrings &
    typeof formStrings &
    typeof markdownStrings &
    typeof officeStrings
>

const Overrides = /* @__PURE__ */ createContext<Partial<Strings> | undefined>(undefined)

/** An area's strings, with the app's translations over them. */
export function useStrings<Area extends object>(defaults: Area): Area {
  const overrides = useContext(Overrides)
  return overrides ? { ...defaults, ...overrides } : defaults
}

export interface StringsProviderProps {
  /** What is left out comes from the provider above, or else is English. */
  strings?: Partial<Strings>
  children?: ReactNode
}

/** Translates every component below it. */
export function StringsProvider({ strings, children }: StringsProviderProps): ReactElement {
  const inherited = useContext(Overrides)
  const given = Object.entries(strings ?? {}).filter(([, words]) => words !== undefined)
  const value = useShallow(() => (strings ? { ...inherited, ...Object.fromEntries(given) } : inherited))(undefined)
  return createElement(Overrides.Provider, { value }, children)
}
