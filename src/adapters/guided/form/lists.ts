import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord, type PlainRecord } from '../../../core/plain-data.ts'
import type { Readers } from '../../../core/reading/reading.ts'
import type { Model, Step } from '../model.ts'
import { COMMON_WORDS } from '../text/english.ts'
import { isAlike, overlaps, type Span, stemOf, textOf, type Utterance, wordsIn } from '../text/words.ts'
import type { Candidate, Situation } from './candidates/candidate.ts'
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
function traceCell(cell: ModelField, answer: unknown, { said, mentions }: Situation, readers: Readers): unknown {
  const words = wordsOfAnswer(answer)
  if (!words) return
  if (cell.options) {
    const option = cell.options.find(({ value, label }) => isSameText(value, words) || isSameText(label, words))
    return option && quoteOf(said, option.label) ? option.value : undefined
  }
  if (cell.kind.endsWith('text'))
    return wordsIn(words).every((word) => isAlike(word, cell.title.toLowerCase())) ? undefined : quoteOf(said, words)
  const meaning = (text: string): string =>
    cell.kind === 'number' ? JSON.stringify(readers.number(text)) : text.toLowerCase()
  return mentions.find(
    ({ kind, text }) =>
      kind === cell.kind && (meaning(text) === meaning(words) || quoteOf(said, words)?.includes(text)),
  )?.text
}

/** The message's own spelling of some words, if it has them whole. */
function quoteOf(said: Utterance, words: string): string | undefined {
  const start = said.text.toLowerCase().indexOf(words.toLowerCase())
  const isWhole =
    said.words.some((word) => word.start === start) && said.words.some(({ end }) => end === start + words.length)
  return isWhole ? said.text.slice(start, start + words.length) : undefined
}

/** A list of objects after a message. A row with a known name is corrected, and one with gaps is filled. */
export async function* rowsAfter(
  model: Model,
  situation: Situation,
  field: ModelField,
  denied: (name: string) => boolean,
  readers: Readers,
): Step<PlainRecord[]> {
  const cells = (field.cells ?? []).filter(
    ({ isPrivate, isList, path }) => !isPrivate && !isList && !path.includes('.'),
  )
  const name = cells.find(({ kind }) => kind === 'text')?.path ?? ''
  const known = itemsOf(field).filter(isRecord)
  const rows = known.filter((row) => !denied(`${row[name]}`)).map((row) => ({ ...row }))
  if (rows.length < known.length) return rows
  const answers = yield* point(model, [{ field: { ...field, cells } }], situation.said.text)
  for (const answer of [answers[field.path]].flat().filter(isRecord)) {
    const traced = cells.map((cell) => [cell.path, traceCell(cell, answer[cell.path], situation, readers)] as const)
    const row = Object.fromEntries(traced.filter(([, value]) => value !== undefined))
    const keys = Object.keys(row)
    const same =
      rows.find((other) => name in row && isSameText(other[name], row[name])) ??
      rows.find((other) => keys.every((key) => other[key] === undefined))
    if (same) Object.assign(same, row)
    else if (name in row || (!name && keys.length)) rows.push(row)
  }
  return rows
}
