import { filterValues, isSame, type PlainRecord } from '../../plain-data.ts'
import { unquote } from '../../reading/json.ts'
import type { Issue } from '../parsing/issue.ts'
import { markedPartOf } from '../privacy/private-values.ts'
import { listRedacted, type Redactor } from '../privacy/redact.ts'
import { type Field, partsOf } from '../schema/field.ts'
import { findPath } from '../schema/find-field.ts'
import type { Form } from '../state/contract.ts'
import { listFields } from '../state/entries.ts'
import type { ModelInput, ModelUpdate, ModelView } from './model-update.ts'
import { updateSchemaOf } from './update-schema.ts'

const paths = (description: string): PlainRecord => ({ type: 'array', items: { type: 'string' }, description })

export const updateParametersOf = (root: Field): PlainRecord => ({
  type: 'object',
  properties: {
    values: updateSchemaOf(root),
    clear: paths('Dotted names of fields to empty, if asked.'),
    dismiss: paths('Fields whose suggestion was declined.'),
    say: { type: 'string', description: 'Your reply, with your next question.' },
  },
  // Requiring `say` saves a second request for the reply. A call without it is still accepted.
  required: ['values', 'say'],
})

export const searchableByModel = (root: Field): Field[] =>
  partsOf(root).filter(({ isSearchable, isPersonOnly, item }) => isSearchable && !isPersonOnly && !item)

export const searchParametersOf = (root: Field): PlainRecord => ({
  type: 'object',
  properties: {
    field: { type: 'string', enum: [...new Set(searchableByModel(root).map(({ name }) => name))] },
    text: { type: 'string', description: 'A name, or a part of one.' },
  },
  required: ['field', 'text'],
})

export const finishParameters = (): PlainRecord => ({
  type: 'object',
  properties: { say: { type: 'string', description: 'Your closing words.' } },
})

export const sayIn = ({ say }: PlainRecord): string => (typeof say === 'string' ? say.trim() : '')

const pathsIn = (given: unknown): string[] =>
  [unquote(given)].flat().filter((path): path is string => typeof path === 'string' && !!path.trim())

/** Small models often leave out the `values` wrapper. A form field then wins over an argument of the same name. */
export function toModelInput(input: PlainRecord, root: Field): ModelInput {
  const isWrapped = 'values' in input
  const isArgument = (name: string): boolean =>
    isWrapped || name === 'say' || (['clear', 'dismiss'].includes(name) && !findPath(root, name))
  const listed = (name: string): string[] => (isArgument(name) ? pathsIn(input[name]) : [])
  const values = isWrapped ? input.values : filterValues(input, (_, name) => !isArgument(name))
  return { values, clear: listed('clear'), suggest: listed('suggest'), dismiss: listed('dismiss') }
}

const withMatches = (issue: Issue): Issue =>
  issue.matches?.length ? { ...issue, message: `${issue.message} Nearest: ${JSON.stringify(issue.matches)}` } : issue

export function reportOf({ saved, suggested, contested, refused }: ModelUpdate, redact: Redactor): string {
  // If any of these values is not in the form as it was sent, the next note says so.
  if (saved.length && !suggested.length && !contested.length && !refused.length) return 'Saved.'
  const kept = contested.filter((path) => !suggested.includes(path))
  const lines = [
    saved.length && `Saved: ${saved.join(', ')}.`,
    suggested.length &&
      `Not saved, since the person has just edited them; shown as suggestions: ${suggested.join(', ')}.`,
    kept.length && `Not saved, since the person has just changed them: ${kept.join(', ')}.`,
    refused.length && `Refused:\n${listRedacted(refused.map(withMatches), redact)}\nCorrect these, or ask the person.`,
  ]
  return lines.filter(Boolean).join('\n') || 'Nothing changed.'
}

export function objectionToFinishing(form: Form, view: ModelView | undefined): string | undefined {
  const rules = form.rules()
  if (!rules) return
  const { entries } = form.record()
  const shown = listFields(rules.root, entries).filter(({ field }) => !field.isPersonOnly)
  const suggested = shown.map(({ path }) => path).filter((path) => entries[path]?.suggestion !== undefined)
  const hasChanged = shown.some(
    ({ path }) => view && entries[path]?.by !== 'app' && !isSame(entries[path]?.value, view.seen[path]?.value),
  )
  if (hasChanged || rules.isBeingTyped()) return 'the person is editing the form. Check with them first.'
  if (suggested.length)
    return `the form does not hold what was suggested for ${suggested.join(', ')}. Ask the person, then send or dismiss it.`
}

/** What keeps a form from its review. Fields that only the person sets can be filled there. */
export async function issuesBeforeReview(form: Form): Promise<Issue[]> {
  await form.rules()?.review()
  const root = form.rules()?.root as Field
  return form.uiState().issues.filter(({ path }) => markedPartOf('isPersonOnly', root, path) === undefined)
}
