'use client'
import type { ComponentPropsWithoutRef, ReactElement } from 'react'
import { Announcer } from './announcer.tsx'
import { type Strings, StringsProvider } from './strings.ts'
import { useDoubleClickGuard } from './use-double-click-guard.ts'
import { usePageScheme } from './use-page-scheme.ts'

export interface RootProps extends ComponentPropsWithoutRef<'div'> {
  /** Default: the `data-theme` of an ancestor, then the page's `color-scheme`, then the system's. */
  theme?: 'light' | 'dark'
  /** Replaces any of the words shown or announced. Default: English. */
  strings?: Partial<Strings>
}

export const classes = (...names: (string | undefined)[]): string => names.filter(Boolean).join(' ')

/** The outermost element of a standalone component: its theme, strings and live region. Roots can nest. */
export function Root({ theme, strings, className, children, ...native }: RootProps): ReactElement {
  return (
    <div
      ref={usePageScheme()}
      data-theme={theme}
      {...useDoubleClickGuard()}
      {...native}
      className={classes('fo-root', className)}
    >
      <StringsProvider strings={strings}>
        <Announcer>{children}</Announcer>
      </StringsProvider>
    </div>
  )
}
