import { type ReactElement, useLayoutEffect } from 'react'
import { type Example, examples } from '../examples/catalogue.ts'
import { Icon } from './icon.tsx'
import { useRemembered } from './use-remembered.ts'

const GROUPS = [...new Set(examples.map(({ group }) => group))]

/** A sidebar where there is room, and a popover where there is not. */
export const Navigation = ({ current }: { current: Example }): ReactElement => (
  <nav id="examples" className="navigation" aria-label="Examples" popover="auto">
    {GROUPS.map((name) => (
      <div key={name}>
        <p>{name}</p>
        <ul aria-label={name}>
          {examples
            .filter(({ group }) => group === name)
            .map(({ id, title }) => (
              <li key={id}>
                <a
                  href={`#${id}`}
                  aria-current={id === current.id ? 'page' : undefined}
                  onClick={({ currentTarget }) => currentTarget.closest('nav')?.togglePopover(false)}
                >
                  {title}
                </a>
              </li>
            ))}
        </ul>
      </div>
    ))}
  </nav>
)

export function ThemeButton(): ReactElement {
  const [chosen, choose] = useRemembered<'light' | 'dark' | undefined>('theme', undefined)
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = chosen
  }, [chosen])
  const isDark = (): boolean => (chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches)
  return (
    <button
      type="button"
      className="button quiet"
      aria-label="Switch between light and dark"
      onClick={() => choose(isDark() ? 'light' : 'dark')}
    >
      <Icon name="theme" />
    </button>
  )
}
