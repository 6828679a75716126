import type { ReactElement } from 'react'

const PATHS = {
  menu: 'M4 7h16M4 12h16M4 17h16',
  code: 'm8 7-5 5 5 5M16 7l5 5-5 5',
  restart: 'M4 5v5h5M4.6 10A8 8 0 1 1 5 16',
  theme: 'M20.5 14A8.5 8.5 0 1 1 10 3.5 7 7 0 0 0 20.5 14z',
  down: 'm7 10 5 5 5-5',
}

export const Icon = ({ name }: { name: keyof typeof PATHS }): ReactElement => (
  <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
