import { groupBy } from '../../../core/group-by.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord, type PlainRecord } from '../../../core/plain-data.ts'
import type { Model, Step } from '../model.ts'
import { isRemoved } from '../text/cues.ts'
import { COMMON_WORDS } from '../text/english.ts'
import {
  isAlike,
  keywordsIn,
  plainTextOf,
  type Span,
  stemOf,
  textOf,
  toUtterance,
  type Utterance,
  wordAt,
  wordsIn,
} from '../text/words.ts'
import type { Assignment } from './assign.ts'
import type { Candidate, ParsedMessage } from './candidates/candidate.ts'
import { extract, wordsOfAnswer } from './extract.ts'
import { type FieldCues, isAmong } from './field-cues.ts'
import { labelIn, namesHeld } from './searchable.ts'

const lowerCased = (value: unknown): string => `${value}`.toLowerCase()

const isSameText = (a: unknown, b: unknown): boolean => lowerCased(a) === lowerCased(b)

export const itemsOf = ({ value }: ModelField): unknown[] => (Array.isArray(value) ? value : [])

/** The model may extract only part of "nuts, milk and soy", so this finds all the items. */
function enumerationAround({ said, jobWords }: ParsedMessage, { from, to }: Span, taken: Span[]): string[] {
  const { words } = said
  const isItemWord = (at: number): boolean => {
    const text = words[at]?.text
    const isTaken = taken.some((span) => span.from <= at && at < span.to)
    return !!text && !isTaken && (text === 'and' || !(COMMON_WORDS.has(text) || jobWords.has(stemOf(text))))
  }
  let [start, end] = [from, to]
  while (words[start]?.after !== 'stop' && isItemWord(start - 1)) start--
  while (words[end]?.after !== 'stop' && isItemWord(end)) end++
  return textOf(said, { from: start, to: end })
    .split(/\s*(?:[,;]|\band\b)\s*/i)
    .filter(Boolean)
}

export function listAfter(parsed: ParsedMessage, field: ModelField, { given, denied }: Assignment): unknown[] {
  const isForField = (candidate: Candidate): boolean => candidate.field === field
  const taken = [...given.filter((candidate) => !isForField(candidate)), ...denied]
  const itemsIn = (candidate: Candidate): unknown[] =>
    field.kind === 'text' ? enumerationAround(parsed, candidate, taken) : [candidate.value]
  const added = given.filter(isForField).flatMap(itemsIn)
  const isReplaced = added.length > 0 && parsed.said.words.some(({ text }) => text === 'only')
  const removed = parsed.said.words.filter(
    ({ text }, at) => !COMMON_WORDS.has(text) && isRemoved(parsed.said, wordAt(at)),
  )
  const isDenied = (item: unknown): boolean =>
    (removed.length > 0 && namesHeld(field, item, plainTextOf(removed))) ||
    denied.filter(isForField).some(({ value }) => isSameText(value, item) || namesHeld(field, item, value))
  const kept = isReplaced ? [] : itemsOf(field).filter((item) => !isDenied(item))
  const fresh = added.filter((words) => !kept.some((item) => namesHeld(field, item, words)))
  return [...groupBy([...kept, ...fresh], (item) => [lowerCased(item)]).values()].map(([first]) => first)
}

/** Returns `undefined` if the model's answer is not in the message. */
function verifyCell(cell: ModelField, answer: unknown, { said, mentions }: ParsedMessage): unknown {
  const words = wordsOfAnswer(answer)
  if (!words) return
  if (cell.options) {
    const option = cell.options.find(({ value, label }) => isSameText(value, words) || isSameText(label, words))
    return option && quoteOf(said, option.label) ? option.value : undefined
  }
  if (cell.kind.endsWith('text'))
    return wordsIn(words).every((word) => isAlike(word, cell.title.toLowerCase())) ? undefined : quoteOf(said, words)
  return mentions.find(({ kind, text }) => kind === cell.kind && quoteOf(toUtterance(words), text))?.text
}

function findWords({ words }: Utterance, text: string): Span | undefined {
  const wanted = toUtterance(text).words
  const from = words.findIndex((_, at) => wanted.every((word, offset) => words[at + offset]?.text === word.text))
  return from >= 0 && wanted.length ? { from, to: from + wanted.length } : undefined
}

/** The message's own spelling of some words, if it has them. */
function quoteOf(said: Utterance, text: string): string | undefined {
  const span = findWords(said, text)
  return span && textOf(said, span)
}

/** Updates a list of objects. A row with a known name is corrected, and a row with gaps is filled. */
export async function* rowsAfter(model: Model, parsed: ParsedMessage, cue: FieldCues): Step<PlainRecord[]> {
  const { field, names } = cue
  const { said, asked } = parsed
  const cells =
    field.cells?.filter(({ isPersonOnly, isList, path }) => !isPersonOnly && !isList && !path.includes('.')) ?? []
  const nameCell = cells.find(({ kind }) => kind === 'text')
  const name = nameCell?.path ?? ''
  const nameOf = (row: PlainRecord): string => (nameCell && labelIn(nameCell, row[name])) ?? `${row[name]}`
  const known = itemsOf(field).filter(isRecord)
  const placeOf = (row: PlainRecord): Span | undefined => (row[name] ? findWords(said, nameOf(row)) : undefined)
  const isDropped = (place: Span | undefined): boolean => !!place && isRemoved(said, place)
  const rows = known.filter((row) => !isDropped(placeOf(row))).map((row) => ({ ...row }))
  const keywords = [...names, ...cells.flatMap(({ title }) => keywordsIn(title)).filter((word) => word !== 'name')]
  const isAbout = asked.includes(field) || known.some(placeOf) || said.words.some(({ text }) => isAmong(text, keywords))
  if (rows.length < known.length || !isAbout) return rows
  const choicesFor = ({ kind, options }: ModelField): string[] | undefined => {
    if (kind.endsWith('text')) return
    const mentions = parsed.mentions.filter((mention) => mention.kind === kind)
    return options?.map(({ label }) => label) ?? mentions.map(({ text }) => text)
  }
  const questions = cells.map((cell) => ({ field: cell, choices: choicesFor(cell) }))
  const answers = yield* extract(model, [{ field, cells: questions }], said.text)
  for (const answer of [answers[field.path]].flat().filter(isRecord)) {
    const verified = cells.map((cell) => [cell.path, verifyCell(cell, answer[cell.path], parsed)] as const)
    const row = Object.fromEntries(verified.filter(([, value]) => value !== undefined))
    const keys = Object.keys(row)
    // If the model made up the row's name, its other cells belong to some other row.
    if (wordsOfAnswer(answer[name]) && !(name in row)) continue
    const same =
      rows.find((other) => name in row && isSameText(nameOf(other), row[name])) ??
      rows.find((other) => keys.every((key) => other[key] === undefined))
    if (same) Object.assign(same, row)
    else if (name in row || (!name && keys.length)) rows.push(row)
  }
  return rows
}
