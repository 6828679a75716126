import { messageOf } from '../../error.ts'
import { memoize } from '../../memoize.ts'
import type { PlainRecord } from '../../plain-data.ts'
import type { ChoiceReader, Parsed } from '../parsing/read-value.ts'
import type { Redactor } from '../privacy/redact.ts'
import type { Choice, Field } from '../schema/field.ts'
import { findChoice } from '../schema/find-field.ts'
import { foundFor, type HeldChoice } from './labels.ts'
import { choicesNamedBy } from './match.ts'
import { runSearch } from './run-search.ts'

const MAX_NEAREST = 5
const MAX_RESULTS = 10
const MAX_QUOTED_CHARS = 80

/** Whether the latest `search` still returns a value that an earlier one did. Few APIs find a record by its id. */
async function findAgain(field: Field, value: string, signal: AbortSignal): Promise<Choice | undefined> {
  const earlier = foundFor(field).get(value)
  return earlier && (await runSearch(field, earlier.text, signal)).find((choice) => `${choice.value}` === value)
}

async function resolve(field: Field, text: string, signal: AbortSignal): Promise<Parsed> {
  const known = field.options ? findChoice(field.options, text) : await findAgain(field, text, signal)
  if (known) return known
  const matches = await runSearch(field, text, signal)
  const named = choicesNamedBy(field.options ?? matches, text)
  const choice = findChoice(field.options ?? matches, text) ?? (named.length === 1 ? named[0] : undefined)
  if (choice) return choice
  const quoted = JSON.stringify(text.slice(0, MAX_QUOTED_CHARS))
  return {
    problem: 'not-a-choice',
    message: named.length ? `${quoted} fits several choices.` : `No choice is called ${quoted}.`,
    unmatched: text,
    matches: (named.length ? named : matches).slice(0, MAX_NEAREST),
    listsOptions: !!field.options,
  }
}

/**
 * Runs `parse` so that each of the model's texts for a searchable field becomes a real choice, or a refusal with the
 * nearest ones. Parsing is synchronous, so it notes the texts that it meets, and runs again once they are looked up.
 * The `held` values need no search, since the model must be able to send a list again with the app's values in it.
 */
export async function parseWithChoices<Result>(
  parse: (readChoice: ChoiceReader) => Result,
  held: HeldChoice[],
  signal: AbortSignal,
): Promise<Result> {
  const answersFor = memoize((_: Field) => new Map<string, Parsed>())
  for (const { field, value } of held) answersFor(field).set(`${value}`, { value })
  const lookUps: Promise<unknown>[] = []

  async function lookUp(field: Field, text: string): Promise<void> {
    const answer = await resolve(field, text, signal).catch(
      (thrown): Parsed => ({ problem: 'not-a-choice', message: `The search failed: ${messageOf(thrown)}` }),
    )
    answersFor(field).set(text, answer)
  }

  const readChoice: ChoiceReader = (field, text) => {
    const answers = answersFor(field)
    if (!answers.has(text)) {
      answers.set(text, { problem: 'not-a-choice' })
      if (text) lookUps.push(lookUp(field, text))
    }
    return answers.get(text) as Parsed
  }

  let result = parse(readChoice)
  while (lookUps.length) {
    await Promise.all(lookUps.splice(0))
    signal.throwIfAborted()
    result = parse(readChoice)
  }
  return result
}

/** Runs the model's `search_choices`. Redacts what the app's API says, and not the schema's own choices. */
export async function searchForModel(
  searchable: Field[],
  input: PlainRecord,
  signal: AbortSignal,
  createRedactor: () => Redactor,
): Promise<PlainRecord> {
  const names = [...new Set(searchable.map(({ name }) => name))]
  // Models write a cell with its row number, and leave out the field if there is only one.
  const given = `${input.field ?? (names.length === 1 ? names[0] : '')}`.replace(/\.\d+\b|\[\d*\]/g, '')
  // The variants of a union may each have a field of this name.
  const fields = searchable.filter(({ name }) => name === given)
  if (!fields.length) throw new Error(`"field" must be one of: ${names.join(', ')}.`)
  const { text } = input
  if (typeof text !== 'string' && typeof text !== 'number') throw new Error('Give "text": the words to search for.')
  const search = async (field: Field): Promise<{ field: Field; choice: Choice }[]> =>
    (await runSearch(field, `${text}`, signal)).map((choice) => ({ field, choice }))
  const results = await Promise.all(fields.map(search)).catch((cause) => {
    throw new Error(createRedactor()(messageOf(cause), true), { cause })
  })
  const found = results.flat()
  const redact = createRedactor()
  const matches = found
    .slice(0, MAX_RESULTS)
    .map(({ field, choice }) => (field.options ? choice : { ...choice, label: redact(choice.label) }))
  const more = found.length - MAX_RESULTS
  return { matches, ...(more > 0 && { note: `${more} more. Add words to narrow it.` }) }
}
