import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord, type PlainRecord } from '../../../core/plain-data.ts'
import type { Model, Step } from '../model.ts'
import { isRemoved } from '../text/cues.ts'
import { COMMON_WORDS } from '../text/english.ts'
import {
  isAlike,
  keywordsIn,
  overlaps,
  type Span,
  stemOf,
  textOf,
  toUtterance,
  type Utterance,
  wordsIn,
} from '../text/words.ts'
import type { Candidate, Situation } from './candidates/candidate.ts'
import { type FieldCues, isAmong } from './field-cues.ts'
import { point, wordsOfAnswer } from './point.ts'

const isSameText = (a: unknown, b: unknown): boolean => `${a}`.toLowerCase() === `${b}`.toLowerCase()

export const itemsOf = ({ value }: ModelField): unknown[] => (Array.isArray(value) ? value : [])

/** The model points at one item, or at several, of "nuts, milk and soy". This gives all three. */
function enumerationAround({ said, jobWords }: Situation, { from, to }: Span, taken: Span[]): string[] {
  const { words } = said
  const isItemWord = (at: number): boolean => {
    const text = words[at]?.text
    const isTaken = taken.some((span) => overlaps(span, { from: at, to: at + 1 }))
    return !!text && !isTaken && (text === 'and' || !(COMMON_WORDS.has(text) || jobWords.has(stemOf(text))))
  }
  let [start, end] = [from, to]
  while (words[start]?.after !== 'stop' && isItemWord(start - 1)) start--
  while (words[end]?.after !== 'stop' && isItemWord(end)) end++
  return textOf(said, { from: start, to: end })
    .split(/\s*(?:[,;]|\band\b)\s*/i)
    .filter(Boolean)
}

/** A list of plain values after a message: what it had, less what was denied, and what was given. */
export function listAfter(situation: Situation, field: ModelField, given: Candidate[], denied: Candidate[]): unknown[] {
  const others = given.filter((candidate) => candidate.field !== field)
  const added = given
    .filter((candidate) => candidate.field === field)
    .flatMap((own) => (field.kind === 'text' ? enumerationAround(situation, own, [...others, ...denied]) : [own.value]))
  const isReplaced = added.length > 0 && situation.said.words.some(({ text }) => text === 'only')
  const kept = itemsOf(field).filter(
    (item) => !isReplaced && !denied.some((own) => own.field === field && isSameText(own.value, item)),
  )
  return [...kept, ...added].filter((item, at, all) => all.findIndex((other) => isSameText(other, item)) === at)
}

/** A cell's value as the message has it, or nothing if the message does not. */
function traceCell(cell: ModelField, answer: unknown, { said, mentions }: Situation): unknown {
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

/** Where a message has some words, whole and in any case. */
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

/** A list of objects after a message. A row with a known name is corrected, and one with gaps is filled. */
export async function* rowsAfter(model: Model, situation: Situation, { field, names }: FieldCues): Step<PlainRecord[]> {
  const { said, asked } = situation
  const cells = (field.cells ?? []).filter(
    ({ isPrivate, isList, path }) => !isPrivate && !isList && !path.includes('.'),
  )
  const name = cells.find(({ kind }) => kind === 'text')?.path ?? ''
  const known = itemsOf(field).filter(isRecord)
  const placeOf = (row: PlainRecord): Span | undefined => (row[name] ? findWords(said, `${row[name]}`) : undefined)
  const isDropped = (place: Span | undefined): boolean => !!place && isRemoved(said, place)
  const rows = known.filter((row) => !isDropped(placeOf(row))).map((row) => ({ ...row }))
  const keywords = [...names, ...cells.flatMap(({ title }) => keywordsIn(title)).filter((word) => word !== 'name')]
  const isAbout = asked.includes(field) || known.some(placeOf) || said.words.some(({ text }) => isAmong(text, keywords))
  if (rows.length < known.length || !isAbout) return rows
  const choicesFor = ({ kind, options }: ModelField): string[] | undefined =>
    kind.endsWith('text')
      ? undefined
      : (options?.map(({ label }) => label) ??
        situation.mentions.filter((mention) => mention.kind === kind).map(({ text }) => text))
  const answers = yield* point(
    model,
    [{ field, cells: cells.map((cell) => ({ field: cell, choices: choicesFor(cell) })) }],
    situation.said.text,
  )
  for (const answer of [answers[field.path]].flat().filter(isRecord)) {
    const traced = cells.map((cell) => [cell.path, traceCell(cell, answer[cell.path], situation)] as const)
    const row = Object.fromEntries(traced.filter(([, value]) => value !== undefined))
    const keys = Object.keys(row)
    // The other cells of an invented row are somebody else's.
    if (wordsOfAnswer(answer[name]) && !(name in row)) continue
    const same =
      rows.find((other) => name in row && isSameText(other[name], row[name])) ??
      rows.find((other) => keys.every((key) => other[key] === undefined))
    if (same) Object.assign(same, row)
    else if (name in row || (!name && keys.length)) rows.push(row)
  }
  return rows
}
