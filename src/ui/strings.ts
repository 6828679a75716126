'use client'
import { type Context, createContext, useContext } from 'react'

/** Every word that the components show or announce. */
export const defaultStrings = {
  code: 'Code',
  copyCode: 'Copy',
  copied: 'Copied',
  copyFailed: 'Could not copy',
  table: 'Table',
  taskDone: 'Done',
  taskOpen: 'Not done',
  showImage: (host: string): string => `Show image from ${host}`,
}

export type Strings = typeof defaultStrings

export const StringsContext: Context<Strings> = createContext(defaultStrings)

export const useStrings = (): Strings => useContext(StringsContext)
