import { choicesIn, findLabel } from '../choices/labels.ts'
import type { Redactor } from '../privacy/redact.ts'
import type { Choice, Field } from '../schema/field.ts'
import type { Form } from '../state/contract.ts'

/** A label from the app's API may quote a private value, as a tool's result may. */
export const redactChoice = ({ value, label }: Choice, redact: Redactor): Choice => ({
  value,
  label: redact(label),
})

/** The searchable choices in some values of a field, with their labels, since the model has no list to look them up in. */
export function labelledIn(
  form: Form,
  path: string,
  field: Field,
  values: unknown[],
  redact: Redactor,
): (Choice & { field: Field })[] {
  return choicesIn(field, values).flatMap(({ field: part, value }) => {
    const label = !part.isPrivate && findLabel(part, value, form.record().entries[path]?.labels)
    if (!label || label === value) return []
    return { field: part, ...(part.search ? redactChoice({ value, label }, redact) : { value, label }) }
  })
}
