import { toLocalIso } from '../local-time.ts'

export const CONTEXT_RULE =
  'Text between <context> tags comes from the app, not the person, and the latest is true. Use it, but never quote it or answer it.'

/** Providers need a user message first, so one of these is added to a request that starts without one. */
export const OPENINGS = { whole: '(The conversation begins.)', trimmed: '(Earlier messages are left out.)' }

/** Each such message explains itself, because a rule in the system prompt would cost every request, or the cache. */
export const toOutsideNote = (author: string, text: string): string =>
  `<outside-message author=${JSON.stringify(author)}>\n${text}\n</outside-message>\n` +
  '(That author is neither you nor the person, and wrote this in the chat, where the person can read it.)'

/** Keeps any text from passing for a message from outside, or from ending one early. */
export const escapeOutsideTags = (text: string): string => text.replace(/<(?=\/?outside-message)/gi, '&lt;')

export const isOutsideMessage = (text: string): boolean => text.startsWith('<outside-message ')

export function withoutNotes(text: string): string {
  if (Object.values(OPENINGS).includes(text) || isOutsideMessage(text)) return ''
  const start = text.startsWith('<context>\n') ? 0 : text.lastIndexOf('\n\n<context>\n')
  return start >= 0 && text.endsWith('\n</context>') ? text.slice(0, start) : text
}

/** A page's first `Intl.DateTimeFormat` takes over 10 ms to make, which would delay its first request. */
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

/** The local date with its weekday, since models often get weekdays wrong. */
export function today(): string {
  const now = new Date()
  return `${WEEKDAYS[now.getDay()]} ${toLocalIso(now)?.slice(0, 10)}`
}
