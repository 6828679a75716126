import type { ReactElement } from 'react'

/** A decorative line drawing. `d` is a path on a grid of 24 by 24. */
export const Icon = ({ d }: { d: string }): ReactElement => (
  <svg className="fo-icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={d} />
  </svg>
)
