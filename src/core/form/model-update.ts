import { isSame, mapValues, type PlainRecord } from '../plain-data.ts'
import { type Change, toChanges } from './changes.ts'
import { type Author, commit, type Entries, valueIn } from './entries.ts'
import type { Field } from './field.ts'
import type { Form } from './form.ts'
import type { Issue } from './issue.ts'
import { keepPrivateCells, withoutPrivate } from './privacy.ts'
import { objectionsTo, validate } from './validation.ts'

export interface ModelUpdate {
  saved: string[]
  suggested: string[]
  refused: Issue[]
  /** The public part of what the saved fields held, for `rewind`. */
  overwritten: Record<string, PlainRecord>
}

/** Whether the person has the field: they are in it, or it changed after the request left with `seen`. */
function isTheirs(form: Form, path: string, seen: Entries): boolean {
  const { value, by, draft } = form.record().entries[path] ?? {}
  const hasChanged = by !== 'model' && !isSame(value, seen[path]?.value)
  return (
    form.mood().editing === path || hasChanged || !!(draft && (draft.isTyping || !isSame(draft, seen[path]?.draft)))
  )
}

function changesOf(form: Form, values: unknown): ReturnType<typeof toChanges> {
  return toChanges(form.rules()?.root as Field, values, form.record().entries, form.owner.settings().locale)
}

/** Shows half-written values in their fields without committing them. */
export function preview(form: Form, updates: unknown[], seen: Entries): void {
  const previews: PlainRecord = {}
  if (!form.record().isDone)
    for (const values of updates)
      for (const { path, field, value, problems } of changesOf(form, values).changes)
        if (value !== undefined && !problems.length && !field.isPrivate && !isTheirs(form, path, seen))
          previews[path] = withoutPrivate(field, value)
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
  if (form.record().isDone || form.mood().isSubmitting)
    throw new Error('The form has been submitted, and can no longer change.')

  const { entries } = form.record()
  const written: Entries = {}
  for (const { path, field, value: sent } of readable) {
    const entry = entries[path]
    const { value, isComplete } = keepPrivateCells(field, entry?.value, sent)
    const objections = objectionsTo(path, verdict)
    const isOld = isSame(value ?? field.default, valueIn(entries, path, field))
    // Repeating a value that the person has since replaced is no suggestion, and repeating the current one no change.
    const isEcho = isTheirs(form, path, seen)
      ? isOld || isSame(value, seen[path]?.value)
      : isOld && !(entry?.draft && value !== undefined)
    if (isEcho) continue
    if (objections.length) result.refused.push(...objections)
    else if (isTheirs(form, path, seen) || !isComplete) {
      written[path] = { ...entry, suggestion: value ?? null }
      result.suggested.push(path)
    } else {
      written[path] = commit(entry, value, 'model')
      result.saved.push(path)
      result.overwritten[path] = { value: withoutPrivate(field, entry?.value), by: entry?.by }
    }
  }
  form.write(written, 'model')
  form.setMood({ previews: {}, lastUpdate: { saved: result.saved, suggested: result.suggested } })
  await form.rules()?.review()
  return result
}

/** Takes back what the model filled in, where nobody has changed it since. */
export function rewind(form: Form, overwritten: Record<string, PlainRecord>): void {
  const { entries, isDone } = form.record()
  if (isDone || !form.rules()?.root) return
  const own = Object.entries(overwritten).filter(([path]) => entries[path]?.by === 'model')
  const restored = mapValues(Object.fromEntries(own), ({ value, by }, path) => {
    const [change] = changesOf(form, { [path]: value ?? null }).changes
    const kept = change && keepPrivateCells(change.field, entries[path]?.value, value)
    // Rows whose private cells the person has filled are theirs now.
    if (kept && !kept.isComplete) return entries[path] ?? {}
    return { value: kept ? kept.value : value, by: by as Author | undefined, draft: entries[path]?.draft }
  })
  form.write(restored, 'person')
  void form.rules()?.review()
}
