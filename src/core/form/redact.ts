import { slotsOf, valueIn } from './entries.ts'
import type { Form } from './form.ts'
import { isPrivateAt, secretsIn } from './privacy.ts'

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

/** Blanks out private values, which an app's own error message may quote, and the schema's messages about them. */
export function redact(form: Form, text: string): string {
  const root = form.rules()?.root
  if (!root || !text) return text
  const { entries } = form.record()
  const values = slotsOf(root, entries).flatMap(({ path, field }) =>
    [valueIn(entries, path, field), entries[path]?.draft?.raw].flatMap((held) => secretsIn(field, held)),
  )
  // A message can give a value away in any form, or say enough about it.
  const messages = form
    .mood()
    .issues.filter(({ path, code }) => !code && isPrivateAt(root, path))
    .map(({ path, message }) => `${path}: ${message}`)
  const secrets = [...messages, ...values.flatMap((value) => [value.trim(), JSON.stringify(value).slice(1, -1)])]
  // A short value counts only where it stands alone, and a row's number in a path is not one.
  const patterns = [...new Set(secrets.filter((secret) => secret.trim()))]
    .sort((a, b) => b.length - a.length)
    .map((secret) => (secret[2] ? escaped(secret) : `(?<![\\w.])${escaped(secret)}(?!\\.?\\w)`))
  const whole = new Set(messages)
  const blank = (found: string): string => (whole.has(found) ? `${found.split(': ')[0]}: [private]` : '[private]')
  return patterns.length ? text.replace(RegExp(patterns.join('|'), 'gi'), blank) : text
}
