import type { InferFacts } from '../../model/request.ts'
import type { Facts } from '../../model/transcript.ts'
import { isRecord } from '../../plain-data.ts'
import { isBlank } from '../parsing/read-value.ts'
import { allFieldsOf, type Field, pathTo } from '../schema/field.ts'
import { NEEDED, subjectOf } from './to-model-form.ts'
import { toModelInput } from './tools.ts'

/** The values that the model sent under their exact names, as JSON by path. */
function writtenIn(field: Field, value: unknown, path = ''): [string, string][] {
  const isNoNews = isBlank(value) || (Array.isArray(value) && !value.length)
  if (isNoNews || field.isPersonOnly) return []
  if (!field.fields) return [[path, JSON.stringify(value)]]
  if (!isRecord(value)) return []
  return allFieldsOf(field)
    .filter(({ key }) => Object.hasOwn(value, key))
    .flatMap((child) => writtenIn(child, value[child.key], pathTo(path, child.key)))
}

/**
 * After an update that succeeded, the model takes it that the form holds what it sent, and needs those fields no more.
 * Notes then tell it only where the form differs from that.
 */
export const inferFromUpdates =
  (root: Field): InferFacts =>
  ({ name, status, input }, known, noted) => {
    if (name !== 'update_state' || status !== 'done') return {}
    const written = new Map(writtenIn(root, toModelInput(input, root).values))
    const facts: Facts = {}
    // The model is told to trust the latest note, so a value that a note has given is replaced by another note.
    for (const [path, json] of written) if (!(subjectOf(path) in noted)) facts[subjectOf(path)] = json
    const listIn = (given: Facts): string[] => given[NEEDED]?.split(', ') ?? []
    const needed = listIn(known).filter((path) => !written.has(path))
    // The list is sent again once half of it is out of date, so that its total cost grows only with its length.
    facts[NEEDED] = needed.length * 2 > listIn(noted).length ? needed.join(', ') : ''
    return facts
  }
