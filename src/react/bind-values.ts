import { type BoundForm, bindForm } from '../core/bot/bind-form.ts'
import type { BotInternals } from '../core/bot/internals.ts'
import { valueAt, withValuesAt } from '../core/form/binding/app-values.ts'
import type { PlainRecord } from '../core/plain-data.ts'

export interface ValuesOwner {
  values: PlainRecord
  onChange(values: never): void
}

export interface BoundValues extends Pick<BoundForm, 'attach'> {
  /** `lastWrite` is the number that this render got from `markWrite`. */
  didRender(lastWrite: number): void
}

/**
 * Binds values that live in React state. A write shows in them only at a later render, so it is taken as made until the
 * render that `markWrite` causes, which React batches with the app's own update.
 */
export function bindValues(
  internals: BotInternals,
  skillName: string | undefined,
  latest: () => ValuesOwner,
  markWrite: (count: number) => void,
): BoundValues {
  const unrendered = new Map<string, { value: unknown; replaced: unknown }>()
  let writeCount = 0
  let known: PlainRecord | undefined

  function read(): PlainRecord {
    const { values } = latest()
    return unrendered.size
      ? withValuesAt(
          values,
          [...unrendered].map(([path, { value }]) => [path, value]),
        )
      : values
  }

  const bound = bindForm(internals, skillName, {
    read,
    write(changes) {
      for (const [path, value] of changes) unrendered.set(path, { value, replaced: valueAt(latest().values, path) })
      markWrite(++writeCount)
      latest().onChange(read() as never)
    },
  })

  return {
    attach: bound.attach,
    didRender(lastWrite) {
      const { values } = latest()
      const responses = new Set(lastWrite === writeCount ? unrendered.keys() : [])
      // A render from before the write can still bring the person's change to the same field.
      for (const [path, { replaced }] of unrendered)
        if (responses.has(path) || !Object.is(valueAt(values, path), replaced)) unrendered.delete(path)
      if (values !== known || responses.size) bound.didChange({ responses })
      known = values
    },
  }
}
