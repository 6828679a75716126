import { isSame, type PlainRecord } from '../plain-data.ts'
import { type Change, toChanges } from './changes.ts'
import { claimsOf, noteOwnWrite } from './claims.ts'
import { type Author, commit, type Entries, valueIn } from './entries.ts'
import type { Field } from './field.ts'
import type { Form } from './form.ts'
import type { Issue } from './issue.ts'
import { withoutPrivate } from './privacy.ts'
import { keepPrivateCells } from './private-cells.ts'
import { validate } from './validation.ts'

export interface ModelUpdate {
  saved: string[]
  suggested: string[]
  refused: Issue[]
  /** For `rewind`: the public part of what each saved field held, and a mark for each suggestion. */
  overwritten: Record<string, PlainRecord>
}

function changesOf(form: Form, values: unknown): ReturnType<typeof toChanges> {
  return toChanges(form.rules()?.root as Field, values, form.record().entries, form.owner.settings().locale)
}

/** Shows half-written values in their fields without committing them. */
export function preview(form: Form, updates: unknown[], seen: Entries): void {
  const previews: PlainRecord = {}
  if (updates.length && !form.isLocked()) {
    const isTheirs = claimsOf(form, seen)
    for (const change of updates.flatMap((values) => changesOf(form, values).changes)) {
      const { path, field, value, problems } = change
      // The variant that the person is looking at stays until another has landed.
      const isSwitch = field.isDiscriminator && valueIn(form.record().entries, path, field) !== undefined
      if (value !== undefined && !problems.length && !field.isPrivate && !isSwitch && !isTheirs(change))
        previews[path] = withoutPrivate(field, value)
    }
  }
  if (!isSame(previews, form.mood().previews)) form.setMood({ previews })
}

/** Checks the model's values field by field. Good ones land, unless the person has the field. */
export async function applyModelUpdate(
  form: Form,
  values: unknown,
  seen: Entries,
  signal: AbortSignal,
): Promise<ModelUpdate> {
  const { changes, strays } = changesOf(form, values)
  const result: ModelUpdate = { saved: [], suggested: [], refused: strays, overwritten: {} }
  const readable: Change[] = []
  const trial = { ...form.record().entries }
  for (const change of changes) {
    const { path, field, problems } = change
    // Models send empty text for what they do not know, which must not wipe what the form does know.
    if (typeof change.raw === 'string' && change.value === undefined) continue
    if (field.isPrivate) {
      // Models list every field they know of, with null for those they cannot fill.
      if (change.value !== undefined)
        result.refused.push({ path, message: 'This is private. Ask the person to type it in the form.' })
    } else if (problems.length) {
      const choices = field.options?.map(({ value }) => JSON.stringify(value)).join(', ')
      for (const problem of problems)
        result.refused.push(choices ? { ...problem, message: `Use one of: ${choices}.` } : problem)
    } else {
      const value = withoutPrivate(field, change.value)
      readable.push({ ...change, value })
      trial[path] = { value: keepPrivateCells(field, trial[path]?.value, value).value }
    }
  }

  const verdict = await validate(form, form.rules()?.root as Field, trial)
  signal.throwIfAborted()
  if (form.isLocked()) throw new Error('The form has been submitted, and can no longer change.')

  const { entries } = form.record()
  const isTheirs = claimsOf(form, seen)
  const written: Entries = {}
  for (const change of readable) {
    const { path, field, value: sent } = change
    const entry = entries[path]
    const { value, isComplete } = keepPrivateCells(field, entry?.value, sent)
    const objections = verdict.objectionsTo(path)
    const isOld = isSame(value ?? field.default, valueIn(entries, path, field))
    // Repeating a value that the person has since replaced is no suggestion, and repeating the current one no change.
    const isEcho = isTheirs(change)
      ? isOld || isSame(sent, withoutPrivate(field, seen[path]?.value))
      : isOld && !(entry?.draft && value !== undefined)
    if (isEcho) continue
    if (objections.length) result.refused.push(...objections)
    else if (isTheirs(change) || !isComplete) {
      written[path] = { ...entry, suggestion: sent ?? null }
      result.suggested.push(path)
      result.overwritten[path] = { isSuggestion: true }
    } else {
      written[path] = commit(entry, value, 'model')
      noteOwnWrite(seen, path, written[path])
      result.saved.push(path)
      result.overwritten[path] = { value: withoutPrivate(field, entry?.value), by: entry?.by }
    }
  }
  // A refinement that threw objects to every field in the same words.
  result.refused = [...new Set(result.refused)]
  form.write(written, 'model')
  form.setMood({ previews: {}, lastUpdate: { saved: result.saved, suggested: result.suggested } })
  await form.rules()?.review()
  return result
}

/** Takes back what the model filled in or suggested, where nobody has changed it since. */
export function rewind(form: Form, overwritten: Record<string, PlainRecord>): void {
  const { entries } = form.record()
  if (form.isLocked() || !form.rules()?.root) return
  const restored: Entries = {}
  for (const [path, { value, by, isSuggestion }] of Object.entries(overwritten)) {
    const entry = entries[path]
    if (isSuggestion) restored[path] = { ...entry, suggestion: undefined }
    else if (entry?.by === 'model') {
      const [change] = changesOf(form, { [path]: value ?? null }).changes
      const kept = change ? keepPrivateCells(change.field, entry.value, value) : { value, isComplete: true }
      // Rows whose private cells the person has filled are theirs now.
      if (kept.isComplete) restored[path] = { value: kept.value, by: by as Author | undefined, draft: entry.draft }
    }
  }
  form.write(restored, 'person')
  void form.rules()?.review()
}
