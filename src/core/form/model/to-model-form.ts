import { toLocalDateTime } from '../../local-time.ts'
import type { ModelField, ModelForm } from '../../model/model-form.ts'
import type { Facts } from '../../model/transcript.ts'
import { type FileValue, isFileValue } from '../files/file-value.ts'
import { attachedValuesOf } from '../files/named-file.ts'
import { groupIssues, type Issue, listIssues } from '../parsing/issue.ts'
import { privatePartOf, withoutPrivate } from '../privacy/private-values.ts'
import { listRedacted, type Redactor } from '../privacy/redact.ts'
import { type Field, isNeeded, MAX_LISTED_CHOICES, partsOf, pathTo } from '../schema/field.ts'
import type { Form } from '../state/contract.ts'
import { listFields, mapByField, valueIn } from '../state/entries.ts'
import { labelledIn, redactChoice } from './model-labels.ts'

export const toModelValue = (field: Field, value: unknown): unknown =>
  mapByField(field, withoutPrivate(field, value), ({ kind }, part) => {
    if (isFileValue(part)) return part.name
    return kind === 'date-time' && typeof part === 'string' ? toLocalDateTime(part) : part
  })

/** The chat's files, oldest first, for a form that lets the model put one in a field. */
const filesOnOffer = (form: Form, root: Field): FileValue[] =>
  partsOf(root).some(({ kind, isPersonOnly }) => kind === 'file' && !isPersonOnly)
    ? attachedValuesOf(form).reverse()
    : []

type Leaf = Pick<ModelField, 'path' | 'title' | 'when'> & { field: Field }

/** A private group counts as one field, since listing its fields could reveal which variant was chosen. */
function leavesOf(field: Field, { path = '', title = '', when }: Partial<Leaf> = {}): Leaf[] {
  if (!field.fields || field.isPrivate) return [{ path, title, field, when }]
  // Titles include the group's title, since a billing address and a delivery address both have a "City".
  const titleOf = (child: Field): string => [title, child.title].filter(Boolean).join(' – ')
  const within = (children: Field[], when: Leaf['when']): Leaf[] =>
    children.flatMap((child) => leavesOf(child, { path: pathTo(path, child.key), title: titleOf(child), when }))
  const tag = pathTo(path, field.fields[0]?.key ?? '')
  return [
    ...within(field.fields, when),
    ...(field.variants ?? []).flatMap((variant) => within(variant.fields, { path: tag, values: variant.when })),
  ]
}

function modelKindOf({ kind, isSearchable }: Field): ModelField['kind'] {
  if (isSearchable || kind === 'phone') return 'text'
  // A list of lists becomes `rows` with no cells, which only the person can fill in.
  return kind === 'group' || kind === 'list' || kind === 'choices' ? 'rows' : kind
}

/** A variant may have a long list of values, of which only the chosen one is sent. */
const shorten = (when: Leaf['when'], chosen?: unknown): Leaf['when'] =>
  when && when.values.length > MAX_LISTED_CHOICES
    ? { ...when, values: when.values.filter((value) => value === chosen) }
    : when

function describe({ path, title, field, when }: Leaf, labelled: ReturnType<typeof labelledIn> = []): ModelField {
  const { description, modelHint, item, isPrivate, isPersonOnly, meta } = field
  if (isPrivate) return { path, kind: 'text', title, when, isPrivate, isPersonOnly }
  const each = item ?? field
  const cells =
    item?.fields &&
    leavesOf(item).map((cell) => ({
      ...describe({ ...cell, when: shorten(cell.when) }, labelled),
      isMissing: isNeeded(cell.field),
    }))
  const own = labelled.filter((choice) => choice.field === each).map(({ value, label }) => ({ value, label }))
  return {
    path,
    kind: modelKindOf(each),
    title,
    description,
    modelHint,
    ...(each.isSearchable ? { isSearchable: true, labelled: own } : { options: each.options }),
    ...(each.kind === 'phone' && { isPhone: true }),
    currency: each.currency,
    ...(each.accept && { accept: each.accept }),
    cells,
    when,
    isList: !!item,
    isPersonOnly,
    isComposed: meta.compose === true,
  }
}

/** If a review follows, the person gives a declaration or a consent there, so the model need not wait for it. */
const isLeftToReview = ({ isPersonOnly, isPrivate }: Field, hasReview: boolean): boolean =>
  hasReview && isPersonOnly && !isPrivate

/** `refused` is what the latest reply got wrong. `missed` is what the latest update did, in whichever turn. */
export function toModelForm(
  form: Form,
  root: Field,
  { refused, missed }: Record<'refused' | 'missed', Issue[]>,
  hasReview: boolean,
  redact: Redactor,
): Pick<ModelForm, 'fields' | 'problem' | 'files'> {
  const { entries } = form.record()
  const { issues } = form.uiState()
  const issuesAt = groupIssues(issues)
  const refusalsAt = groupIssues(refused)
  const missesAt = groupIssues(missed)
  const listed = listFields(root, entries)
  const shown = new Set(listed.map(({ field }) => field))
  const empty = listed.filter(({ path, field, isNeeded }) => isNeeded && valueIn(entries, path, field) === undefined)
  const missingAt = groupIssues(empty.map(({ path }) => ({ path, message: '' })))
  const inWords = (found: Issue[]): string | undefined =>
    [...new Set(found.map(({ message, listsOptions }) => (listsOptions ? message : redact(message, true))))].join(
      ' ',
    ) || undefined
  const formIssues = new Set([...issues.filter((issue) => !issue.isMissing && issue.isRefinement), ...refused])

  const fields = leavesOf(root).map((given): ModelField => {
    const { path, field, when } = given
    const leaf = { ...given, when: shorten(when, when && entries[when.path]?.value) }
    const own = issuesAt(path)
    for (const issue of [...own, ...refusalsAt(path)]) formIssues.delete(issue)
    if (field.isPrivate) return { ...describe(leaf), isMissing: missingAt(path).length + own.length > 0 }
    if (!shown.has(field) || isLeftToReview(field, hasReview)) return describe(leaf)
    const { unmatched, matches } = (field.isSearchable && missesAt(path)[0]) || {}
    return {
      ...describe(leaf, labelledIn(form, path, field, [entries[path]?.value, entries[path]?.suggestion], redact)),
      unmatched: unmatched && redact(unmatched, true),
      matches: matches?.map((choice) => (field.options ? choice : redactChoice(choice, redact))),
      isMissing: missingAt(path).length > 0 || own.some((issue) => issue.isMissing),
      value: toModelValue(field, valueIn(entries, path, field)),
      suggestion: toModelValue(field, entries[path]?.suggestion),
      problem: inWords(own.filter((issue) => !issue.isMissing)),
      refusal: inWords(refusalsAt(path)),
    }
  })
  const files = filesOnOffer(form, root).map(({ name, type }) => ({ name, type }))
  return { fields, problem: inWords([...formIssues]), ...(files.length && { files }) }
}

function valueInWords(form: Form, path: string, field: Field, value: unknown, redact: Redactor): string {
  const meanings = labelledIn(form, path, field, [value], redact).map(
    (choice) => `${JSON.stringify(choice.value)} is ${JSON.stringify(choice.label)}`,
  )
  const json = JSON.stringify(toModelValue(field, value))
  return meanings.length ? `${json} (${[...new Set(meanings)].join(', ')})` : json
}

export const NEEDED = 'Still needed'

export const subjectOf = (path: string): string => `Form field ${path}`

/** The form's values, errors and empty required fields, as lines for the model's context. */
export function factsOf(form: Form, root: Field, hasReview: boolean, redact: Redactor): Facts {
  const { entries } = form.record()
  const { issues } = form.uiState()
  const issuesAt = groupIssues(issues)
  const formIssues = new Set(issues.filter((issue) => !issue.isMissing && issue.isRefinement))
  const nameOf = (path: string): string => {
    const hidden = privatePartOf(root, path)
    return hidden === undefined ? path : `${hidden} (private: the person types it in the form)`
  }
  const facts: Facts = {}
  const needed: string[] = []
  const wrong: string[] = []
  for (const { path, field, isNeeded } of listFields(root, entries)) {
    const value = valueIn(entries, path, field)
    const own = issuesAt(path)
    const errors = own.filter(({ isMissing }) => !isMissing)
    for (const issue of own) formIssues.delete(issue)
    const name =
      field.isPersonOnly && !field.isPrivate ? `${path} (only the person sets it, in the form)` : nameOf(path)
    if (value !== undefined) {
      const shown = field.isPrivate ? '(private, filled in)' : valueInWords(form, path, field, value, redact)
      facts[subjectOf(privatePartOf(root, path) ?? path)] =
        entries[path]?.by === 'person' ? `${shown} (entered by the person)` : shown
    }
    const suggestion = entries[path]?.suggestion
    if (suggestion !== undefined)
      facts[`Suggested for ${path}`] =
        `${valueInWords(form, path, field, suggestion, redact)} (not in the form until the person agrees)`
    if (isLeftToReview(field, hasReview)) continue
    if (errors.length) wrong.push(field.isPersonOnly ? name : listRedacted(errors, redact))
    else if (value === undefined ? isNeeded || own.some((issue) => issue.isRefinement) : own.length)
      needed.push(value === undefined || field.isPrivate ? name : own.map((issue) => nameOf(issue.path)).join(', '))
  }
  const offered = filesOnOffer(form, root).map(({ name }) => JSON.stringify(name))
  if (offered.length) facts['Files attached in the chat, oldest first'] = [...new Set(offered)].join(', ')
  facts['To correct'] = [...new Set(wrong), redact(listIssues([...formIssues]), true)].join(' ').trim()
  facts[NEEDED] = [...new Set(needed)].join(', ') || 'nothing'
  return facts
}
