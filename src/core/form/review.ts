import { isSame, mapValues, type PlainRecord } from '../plain-data.ts'
import { andThen, type MaybePromise } from '../waiting.ts'
import { commit, type Entries, type Entry, type Slot, slotsOf, valueIn } from './entries.ts'
import { type Field, isWithin } from './field.ts'
import type { Form } from './form.ts'
import type { Issue } from './issue.ts'
import { readValue } from './read-value.ts'
import { objectionsTo, type Verdict, validate } from './validation.ts'

const settledPart = (entries: Entries): PlainRecord =>
  mapValues(entries, ({ value, draft }) => (draft && !draft.isTyping ? [value, draft] : value))

/** Whether two sets of entries differ in nothing that a review looks at. */
export const isSettledAlike = (a: Entries, b: Entries): boolean => a === b || isSame(settledPart(a), settledPart(b))

export function finishTyping(form: Form): void {
  const finished: Entries = {}
  for (const [path, { draft, ...entry }] of Object.entries(form.record().entries))
    if (draft?.isTyping) finished[path] = { ...entry, draft: { ...draft, isTyping: false } }
  form.write(finished)
}

/**
 * Tries the form with its drafts in place, commits those that pass, and lists what is wrong. All drafts are tried
 * every time, since one that a refinement refused may have been put right by a change to another field.
 */
export function review(form: Form, root: Field): MaybePromise<Verdict> {
  const { entries } = form.record()
  const problems: Issue[] = []
  const trial = { ...entries }
  const tried: Slot[] = []
  for (let slots = slotsOf(root, trial), index = 0; index < slots.length; index++) {
    const slot = slots[index] as Slot
    const draft = entries[slot.path]?.draft
    if (!draft || draft.isTyping) continue
    const known = problems.length
    const value = readValue(slot.field, draft.raw, slot.path, form.owner.settings().locale, problems)
    if (problems.length > known) continue
    trial[slot.path] = { value }
    tried.push(slot)
    // A discriminator brings other fields into the form.
    if (slot.field.kind === 'choice') slots = slotsOf(root, trial)
  }

  return andThen(validate(form, root, trial), (verdict) => {
    const now = form.record().entries
    // The verdict of an async schema may be about values that have changed since.
    if (!isSettledAlike(now, entries)) return review(form, root)
    const isUnread = (issue: Issue): boolean => problems.some(({ path }) => isWithin(issue.path, path))
    const issues = [...problems, ...verdict.issues.filter((issue) => !isUnread(issue))]
    form.setMood({ issues })
    for (const by of ['app', 'person'] as const) {
      const accepted: Entries = {}
      for (const { path, field } of tried) {
        const entry = now[path] as Entry
        const value = trial[path]?.value
        if (entry.draft?.by !== by || objectionsTo(path, verdict).length) continue
        const isNew = !isSame(value, by === 'app' ? entry.value : valueIn(now, path, field))
        accepted[path] = isNew ? commit(entry, value, by) : { ...entry, draft: undefined }
      }
      form.write(accepted, by)
    }
    return { ...verdict, issues }
  })
}
