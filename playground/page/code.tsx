import { Markdown } from 'frontoffice'
import { type ReactElement, type ReactNode, useState } from 'react'

/** The kit's own code block, which colours and copies. */
export const Code = ({ language, text }: { language: string; text: string }): ReactElement => (
  <Markdown text={`~~~~${language}\n${text.trimEnd()}\n~~~~`} />
)

function readable(key: string, value: unknown): unknown {
  if (value instanceof Error) return { ...value, message: value.message }
  return key === 'base64' ? `(${`${value}`.length} characters)` : value
}

/** Exact, but for the bytes of images. */
export const Json = ({ value }: { value: unknown }): ReactElement => (
  <Code language="json" text={JSON.stringify(value, readable, 2)} />
)

/** Its children are rendered only while it is open. */
export function Entry({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <details className="entry" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  )
}
