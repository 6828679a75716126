import { messageOf } from '../error.ts'
import type { Schema } from '../model/schema.ts'
import { andThen, type MaybePromise } from '../waiting.ts'
import { type Entries, toInput } from './entries.ts'
import { type Field, isWithin } from './field.ts'
import type { Form } from './form.ts'
import { type Issue, toIssue } from './issue.ts'

export interface Verdict {
  issues: Issue[]
  output?: unknown
  /** A refinement threw, so nothing is known about any field. */
  hasThrown?: boolean
}

/** Always validates the whole form: zod cannot pick fields from an object that has refinements. */
export function validate(form: Form, root: Field, entries: Entries): MaybePromise<Verdict> {
  const schema = form.owner.settings().stateSchema as Schema
  const input = toInput(root, entries)
  const verdict = andThen(
    schema['~standard'].validate(input),
    (result): Verdict =>
      result.issues
        ? { issues: result.issues.map((issue) => toIssue(issue, input)) }
        : { issues: [], output: result.value },
  )
  return verdict instanceof Promise
    ? verdict.catch((thrown) => ({ issues: [{ path: '', message: messageOf(thrown) }], hasThrown: true }))
    : verdict
}

/** Why a field's value may not be committed, if it may not. */
export const objectionsTo = (path: string, { issues, hasThrown }: Verdict): Issue[] =>
  issues.filter((issue) => hasThrown || (!issue.isMissing && isWithin(issue.path, path)))

export const listIssues = (issues: Issue[]): string =>
  issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('\n')
