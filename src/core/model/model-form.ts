/**
 * The form behind `update_state`, as data. A capable model learns all of this from the prompt, so only `guided` reads
 * it. It holds no private value.
 */
export interface ModelForm {
  /** Who the bot is and what its job is, without the rules on calling tools. */
  instructions: string
  locale?: string
  /** In the form's order, those of every variant included. Groups are spread over their fields' paths. */
  fields: ModelField[]
  /** What is wrong with the form as a whole. */
  problem?: string
  /** The last thing said to the person, whole, even where `messages` has been trimmed. */
  lastReply?: string
  /** The model's last response was made under another skill. */
  isNew?: boolean
  isDone?: boolean
}

export const MODEL_FIELD_KINDS = [
  'text',
  'long-text',
  'email',
  'url',
  'number',
  'boolean',
  'choice',
  'date',
  'time',
  'date-time',
  'rows',
] as const

export interface ModelField {
  /** Dotted. For a cell of a list's row, it starts at the row. */
  path: string
  /** Of a list of plain values, the kind of each. `rows` is a list of objects. */
  kind: (typeof MODEL_FIELD_KINDS)[number]
  isList?: boolean
  title: string
  description?: string
  options?: { value: string | number | boolean; label: string }[]
  /** Of `rows`. */
  cells?: ModelField[]
  /** The field exists only while the field at `path` has one of these values. */
  when?: { path: string; values: unknown[] }
  /** Only the person can fill it in. */
  isPrivate?: boolean
  /** The model writes it, rather than copying it from what was said. */
  isComposed?: boolean
  /** The form cannot be finished without it. For a cell: no row can be. */
  isMissing?: boolean
  value?: unknown
  suggestion?: unknown
  /** What is wrong with what it holds. */
  problem?: string
  /** Why the latest update's value for it was refused. */
  refusal?: string
}
