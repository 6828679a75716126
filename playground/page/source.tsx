import { type ReactElement, useState } from 'react'
import { Code } from './code.tsx'

const FILES = import.meta.glob<string>('../examples/*/*', { query: '?raw', import: 'default', eager: true })

/** What a newcomer should read first comes first, and the stand-in for the model last. */
const ORDER = [/^(bot|office)\.ts$/, /^app/, /^tools/, /^(?!demo).*\.tsx?$/, /css$/, /^demo/]
const rankOf = (name: string): number => ORDER.findIndex((pattern) => pattern.test(name))

export function Source({ exampleId }: { exampleId: string }): ReactElement {
  const folder = `../examples/${exampleId}/`
  const names = Object.keys(FILES)
    .filter((path) => path.startsWith(folder))
    .map((path) => path.slice(folder.length))
    .sort((a, b) => rankOf(a) - rankOf(b))
  const [shown, show] = useState(names[0] ?? '')
  return (
    <>
      <div className="files">
        {names.map((name) => (
          <button key={name} type="button" aria-pressed={name === shown} onClick={() => show(name)}>
            {name}
          </button>
        ))}
      </div>
      <Code key={shown} language={shown.split('.').at(-1) ?? ''} text={FILES[folder + shown] ?? ''} />
    </>
  )
}
