import { unquote } from '../../reading/json.ts'
import { type Issue, listIssues } from '../parsing/issue.ts'
import type { Form } from '../state/contract.ts'
import { followsKey, lettersOf, type Secret, searchedLettersOf, searchIn, spellingsOf } from './find-secrets.ts'
import { privatePartOf, secretsOf } from './private-values.ts'

const BLANK = '[private]'
/** Matches a JSON string (with its colon, if it is a key), number or boolean. */
const JSON_LITERAL = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|true|false/g

export type Redactor = (text: string, isError?: boolean) => string

interface Target extends Secret {
  spellings: string[]
  keyLetters: string
  /** The value could be in the text by chance, so it counts only after its field's name. */
  needsKey: boolean
}

/**
 * Redacting "Room 2" because a private number is 2 would damage a tool's result and reveal the number. So short values
 * and listed choices are redacted only after their field's name. In error messages, only booleans need the name.
 */
function toTargets(secrets: Secret[], text: string, isError: boolean): Target[] {
  const search = secrets.some(({ otherChoices }) => otherChoices) ? searchIn(text) : undefined
  return secrets.map((secret) => {
    const { value, isBoolean, otherChoices = [] } = secret
    const mayBeChance = lettersOf(value).length < 3 || otherChoices.some((choice) => search?.(choice).length)
    const needsKey = !!isBoolean || (mayBeChance && !isError && text.trim() !== value)
    return { ...secret, spellings: spellingsOf(value), keyLetters: lettersOf(secret.key), needsKey }
  })
}

/** `key` is the one that the text has in a JSON object. */
function blank(targets: Target[], text: string, key = ''): string {
  const letters = searchedLettersOf(text)
  const lettersWithKey = lettersOf(key) + letters
  const candidates = targets.filter(
    ({ spellings, needsKey, keyLetters }) =>
      (!needsKey || lettersWithKey.includes(keyLetters)) && spellings.some((spelling) => letters.includes(spelling)),
  )
  if (!candidates.length) return text
  const search = searchIn(text)
  const spans = candidates.flatMap(({ spellings, value, needsKey, key: name }) => {
    const found = spellings.flatMap((spelling) => search(value, spelling))
    return !needsKey || followsKey(key, key.length, name)
      ? found
      : found.filter(([start]) => followsKey(text, start, name))
  })
  let result = ''
  let position = 0
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= position) result += text.slice(position, start) + BLANK
    position = Math.max(position, end)
  }
  return result + text.slice(position)
}

function blankJson(json: string, blankText: (text: string, key: string) => string): string {
  let key = ''
  return json.replace(JSON_LITERAL, (literal, quoted?: string, colon = '') => {
    const text: string = quoted ? JSON.parse(quoted) : literal
    const blanked = blankText(text, colon ? '' : key)
    if (colon) key = text
    return blanked === text ? literal : JSON.stringify(quoted ? blanked : BLANK) + colon
  })
}

export function createRedactor(forms: Form[], moreSecrets: Secret[] = []): Redactor {
  const secrets = [...moreSecrets]
  const replacements = new Map<string, string>()
  for (const form of forms) {
    const root = form.rules()?.root
    if (!root) continue
    secrets.push(...secretsOf(root, form.record().entries, form.owner.heldByApp?.()))
    // A schema's error message can quote any part of a private value, so the whole message is replaced.
    for (const issue of form.uiState().issues) {
      const path = privatePartOf(root, issue.path)
      if (path !== undefined)
        replacements.set(listIssues([issue]), listIssues([{ path, message: issue.code ? issue.message : BLANK }]))
    }
  }
  // The search goes by letters and digits, so it cannot find a value that has none.
  for (const { value } of secrets) if (value.length > 2 && !lettersOf(value)) replacements.set(value, BLANK)
  if (!secrets.length && !replacements.size) return (text) => text
  const distinct = [
    ...new Map(secrets.filter(({ value }) => lettersOf(value)).map((it) => [`${it.key} ${it.value}`, it])).values(),
  ]

  return (text, isError = false) => {
    // Most values are nowhere in the text. That can be told at once, unless an escape in JSON may hide them.
    const letters = /\\[^"]/.test(text) ? undefined : searchedLettersOf(text)
    const present = distinct.filter(({ value }) => spellingsOf(value).some((it) => letters?.includes(it) ?? true))
    if (!present.length && !replacements.size) return text
    const targets = toTargets(present, text, isError)
    function blankText(part: string, key?: string): string {
      const replaced = [...replacements].reduce((result, [from, to]) => result.replaceAll(from, () => to), part)
      return blank(targets, replaced, key)
    }
    return unquote(text) === text ? blankText(text) : blankJson(text, blankText)
  }
}

/** The issues as lines for the model. */
export const listRedacted = (issues: Issue[], redactor: Redactor): string =>
  issues.map((issue) => (issue.listsOptions ? listIssues([issue]) : redactor(listIssues([issue]), true))).join('\n')
