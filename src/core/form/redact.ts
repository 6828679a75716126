import { slotsOf, valueIn } from './entries.ts'
import type { Form } from './form.ts'
import { privatePartOf, secretsIn } from './privacy.ts'
import { listIssues } from './validation.ts'

const BLANK = '[private]'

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
  const lines = new Map<string, string>()
  for (const issue of form.mood().issues) {
    const path = privatePartOf(root, issue.path)
    if (path !== undefined)
      lines.set(listIssues([issue]), listIssues([{ path, message: issue.code ? issue.message : BLANK }]))
  }
  const secrets = [...lines.keys(), ...values.flatMap((value) => [value.trim(), JSON.stringify(value).slice(1, -1)])]
  // A short value counts only where it stands alone, and a row's number in a path is not one.
  const patterns = [...new Set(secrets.filter((secret) => secret.trim()))]
    .sort((a, b) => b.length - a.length)
    .map((secret) => (secret[2] ? escaped(secret) : `(?<![\\w.])${escaped(secret)}(?!\\.?\\w)`))
  return patterns.length ? text.replace(RegExp(patterns.join('|'), 'gi'), (found) => lines.get(found) ?? BLANK) : text
}
