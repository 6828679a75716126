import { isSame, type PlainRecord } from '../plain-data.ts'
import { withCell } from './cells.ts'
import { type Author, commit, type Entry, slotsOf, valueIn } from './entries.ts'
import { type Field, isPicked, isWithin } from './field.ts'
import type { Form, FormMood } from './form.ts'
import type { Issue } from './issue.ts'

/** A value as a control holds it: a date is an ISO string, and a number may be the text being typed. */
export type ControlValue<Value> = unknown extends Value
  ? unknown
  : Value extends Date
    ? string
    : Value extends number
      ? Value | string
      : Value extends object
        ? { [Key in keyof Value]: ControlValue<Value[Key]> }
        : Value

interface FieldActions<Value> {
  /** A choice or a boolean commits at once. Anything else is a draft until `commit` or `onBlur`. */
  onChange(value: ControlValue<Value> | string | null | undefined): void
  /** Changes one cell of a list, by its whole path: `guests.0.name`. It is a draft until `commit` or `onBlur`. */
  onChangeAt(path: string, value: unknown): void
  onFocus(): void
  onBlur(): void
  /** Commits the draft without leaving the field, as Enter does. */
  commit(): void
  accept(): void
  dismiss(): void
  undo(): void
}

/** One field of the live form. It is the same object until something about that field changes. */
export interface FieldState<Value = unknown> extends FieldActions<Value> {
  path: string
  field: Field
  /** What to show: the draft, else what the model is writing, else the committed value. */
  value: ControlValue<Value> | undefined
  /** The first of `issues`. */
  error?: string
  /** What is wrong. In a list, each path names its cell. */
  issues: Issue[]
  /** The model's value, held back for `accept` or `dismiss`. `null` suggests clearing the field. */
  suggestion?: ControlValue<Value> | null
  setBy?: Author
  isNeeded: boolean
  isStreaming: boolean
  canUndo: boolean
  /** While the form is being submitted, and once it is done. */
  isLocked: boolean
}

type Whole = string | number | boolean | Date | readonly unknown[]

type Leaves<State, Prefix extends string = '', IsVariant = false, All = State> = State extends unknown
  ? {
      [Key in keyof State & string]-?: (Key extends keyof All ? IsVariant : true) extends infer Varies
        ? unknown extends State[Key]
          ? [`${Prefix}${Key}`, unknown, Varies]
          : NonNullable<State[Key]> extends Whole
            ? [`${Prefix}${Key}`, NonNullable<State[Key]>, Varies]
            : Leaves<NonNullable<State[Key]>, `${Prefix}${Key}.`, Varies>
        : never
    }[keyof State & string]
  : never

type ValueAt<Leaf, Path> = Leaf extends [Path, infer Value, unknown] ? Value : never
type PathsOf<Leaf, Varies> = Leaf extends [infer Path extends string, unknown, Varies] ? Path : never

/** By dotted path. The fields of a union's variant are there only while it is chosen. */
export type Fields<State = PlainRecord> = string extends keyof State
  ? Record<string, FieldState>
  : { [Path in PathsOf<Leaves<State>, false>]: FieldState<ValueAt<Leaves<State>, Path>> } & {
      [Path in PathsOf<Leaves<State>, true>]?: FieldState<ValueAt<Leaves<State>, Path>>
    }

export interface FormView<State = PlainRecord> {
  /** The group at the root of the schema, if there is one. */
  root?: Field
  fields: Fields<State>
  /** Messages by path. Those about a whole group are under its path, and those about the form under `''`. */
  errors: Record<string, string>
  /** Of the fields that are needed: how many there are, and the paths of those still to fill or correct. */
  progress: { total: number; remaining: string[] }
  /** The paths that the model's latest update filled or suggested values for. A new object for each update. */
  lastUpdate?: FormMood['lastUpdate']
  locale?: string
}

function actionsOf(form: Form, path: string, field: Field): FieldActions<unknown> {
  /** Does nothing once the form is locked. */
  function edit(change: (entry: Entry) => Entry | false | undefined, by?: Author): void {
    const { entries, isDone } = form.record()
    const changed = !isDone && !form.mood().isSubmitting && change(entries[path] ?? {})
    if (!changed) return
    form.write({ [path]: changed }, by)
    if (!changed.draft?.isTyping) void form.rules()?.review()
  }
  const finishTyping = (): void =>
    edit(({ draft, ...entry }) => draft?.isTyping && { ...entry, draft: { ...draft, isTyping: false } })
  const isTyping = !isPicked(field)
  return {
    onChange: (raw = null) => edit((entry) => ({ ...entry, draft: { raw, by: 'person', isTyping } })),
    onChangeAt: (cell, value) =>
      edit((entry) => {
        const list = entry.draft ? entry.draft.raw : (entry.value ?? field.default)
        const raw = withCell(field, list, cell.slice(path.length).split('.').slice(1), value)
        return { ...entry, draft: { raw, by: 'person', isTyping } }
      }),
    onFocus: () => form.setMood({ editing: path }),
    onBlur() {
      if (form.mood().editing === path) form.setMood({ editing: undefined })
      finishTyping()
    },
    commit: finishTyping,
    accept: () =>
      edit(
        (entry) => entry.suggestion !== undefined && commit(entry, entry.suggestion ?? undefined, 'model'),
        'person',
      ),
    dismiss: () => edit((entry) => ({ ...entry, suggestion: undefined })),
    undo: () => edit((entry) => (entry.draft ? { ...entry, draft: undefined } : entry.previous), 'person'),
  }
}

function createViewer(form: Form): () => FormView {
  const actions = new Map<string, FieldActions<unknown>>()
  let inputs: unknown[] = []
  let view: FormView | undefined

  return () => {
    const root = form.rules()?.root
    const record = form.record()
    const mood = form.mood()
    if (view && inputs[0] === root && inputs[1] === record && inputs[2] === mood) return view
    inputs = [root, record, mood]

    const { entries, isDone = false } = record
    const fields: Record<string, FieldState> = {}
    const errors: Record<string, string> = {}
    const remaining: string[] = []
    let total = 0
    const isShown = (issue: Issue): boolean => !issue.isMissing || !!mood.wasAttempted
    for (const issue of mood.issues) if (isShown(issue)) errors[issue.path] ??= issue.message

    for (const { path, field, isNeeded } of root ? slotsOf(root, entries) : []) {
      const { draft, suggestion, by, previous } = entries[path] ?? {}
      const committed = valueIn(entries, path, field)
      const previewed = mood.editing === path || draft?.isTyping ? undefined : mood.previews[path]
      const own = mood.issues.filter((issue) => isWithin(issue.path, path))
      const issues = previewed === undefined ? own.filter(isShown) : []
      const data = {
        path,
        field,
        value: previewed ?? (draft ? (draft.raw ?? undefined) : committed),
        error: issues[0]?.message,
        issues,
        suggestion,
        setBy: draft?.by ?? by,
        isNeeded,
        isStreaming: previewed !== undefined,
        canUndo: !!(draft ?? previous),
        isLocked: isDone || !!mood.isSubmitting,
      }
      const known = view?.fields[path]
      const id = `${field.kind} ${path}`
      if (!actions.has(id)) actions.set(id, actionsOf(form, path, field))
      fields[path] =
        known && Object.entries(data).every(([key, part]) => isSame(part, known[key as keyof FieldState]))
          ? known
          : { ...data, ...(actions.get(id) as FieldActions<unknown>) }
      if (isNeeded || own.length) total++
      if (own.length || (isNeeded && committed === undefined)) remaining.push(path)
    }

    const keep = <Part>(old: Part | undefined, fresh: Part): Part => (isSame(old, fresh) ? (old as Part) : fresh)
    view = {
      root,
      fields,
      lastUpdate: mood.lastUpdate,
      locale: form.owner.settings().locale,
      errors: keep(view?.errors, errors),
      progress: keep(view?.progress, { total, remaining }),
    }
    return view
  }
}

const viewers = new WeakMap<Form, () => FormView>()

/** What a UI needs of a form. It is the same object until the form changes, and so is each unchanged part. */
export function viewOf(form: Form): FormView {
  const viewer = viewers.get(form) ?? createViewer(form)
  viewers.set(form, viewer)
  return viewer()
}
