import type { ReactElement } from 'react'

const PATHS = {
  menu: 'M4 7h16M4 12h16M4 17h16',
  code: 'm8 7-5 5 5 5M16 7l5 5-5 5',
  restart: 'M4 5v5h5M4.6 10A8 8 0 1 1 5 16',
  theme: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8l4.5-3.5M12 13l8-5.5M12 18l9-6',
  down: 'm7 10 5 5 5-5',
}

export const Icon = ({ name }: { name: keyof typeof PATHS }): ReactElement => (
  <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)
