import { loadSpokenReaders, writtenReaders } from '../reading/readers.ts'
import { isUnrecognised, type Readers } from '../reading/reading.ts'
import type { MaybePromise } from '../waiting.ts'
import type { Form } from './form.ts'
import type { Issue } from './issue.ts'

const spoken = new WeakMap<Form, { locale: string | undefined; readers: Readers }>()

/**
 * Runs `read` with the readers of figures, and again with those of words if it met a value that words could explain.
 * It waits only the first time that a form needs them. If they cannot be fetched, the value stays unread.
 */
export function readWithWords<Result extends { problems: Issue[] }>(
  form: Form,
  read: (readers: Readers) => Result,
): MaybePromise<Result> {
  const { locale } = form.owner.settings()
  const known = spoken.get(form)
  if (known && known.locale === locale) return read(known.readers)
  const result = read(writtenReaders(locale))
  if (!result.problems.some(({ code }) => isUnrecognised(code))) return result
  return loadSpokenReaders(locale).then(
    (readers) => {
      spoken.set(form, { locale, readers })
      return read(readers)
    },
    () => read(writtenReaders(locale)),
  )
}
