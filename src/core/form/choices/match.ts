import { distance } from 'fastest-levenshtein'
import { groupBy } from '../../group-by.ts'
import { memoize } from '../../memoize.ts'
import type { Choice } from '../schema/field.ts'

/** Unicode does not take these apart into a letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' }

/** More words than any name has. Each costs a pass over the list. */
const MAX_WORDS = 12

const withoutAccents = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] as string)

/** The words of a text, in lower case and without accents. "C++" and "C#" keep their signs. */
const wordsOf = (text: string): string[] => withoutAccents(text).match(/[\p{L}\p{M}\p{N}]+[+#]*/gu) ?? []

/** A space stands on each side of every word, so that `includes` can find a word's start or a whole word. */
const spaced = (words: string[]): string => ` ${words.join(' ')} `

/** Most labels are plain words already, which makes the first search of a long list several times quicker. */
const toIndexed = (text: string): string =>
  /^[a-z\d]+( [a-z\d]+)*$/i.test(text) ? ` ${text.toLowerCase()} ` : spaced(wordsOf(text))

interface IndexedChoice {
  choice: Choice
  label: string
  value: string
}

const indexOf = memoize((choices: Choice[]): IndexedChoice[] =>
  choices.map((choice) => {
    const label = toIndexed(choice.label)
    return { choice, label, value: choice.value === choice.label ? label : toIndexed(`${choice.value}`) }
  }),
)

const vocabularyOf = memoize(
  (choices: Choice[]): Map<string, IndexedChoice[]> =>
    groupBy(indexOf(choices), ({ label }) => label.trim().split(' ')),
)

/** The choices that have a word like one of these, the most alike first. A rare word counts for more. */
function nearestTo(choices: Choice[], words: string[]): Choice[] {
  const scores = new Map<Choice, number>()
  for (const word of words) {
    const allowed = Math.floor(word.length / 3)
    const best = new Map<Choice, number>()
    for (const [known, holders] of vocabularyOf(choices)) {
      const edits = Math.abs(known.length - word.length) > allowed ? Infinity : distance(known, word)
      if (edits > allowed) continue
      const score = (word.length - edits * 2) * (1 + 1 / holders.length)
      for (const { choice } of holders) best.set(choice, Math.max(score, best.get(choice) ?? 0))
    }
    for (const [choice, score] of best) scores.set(choice, score + (scores.get(choice) ?? 0))
  }
  const ranked = [...scores].sort((a, b) => b[1] - a[1])
  // "Untied Kingdom" is near to one country, and not to all that are united.
  return ranked.filter(([, score]) => score * 2 > (ranked[0]?.[1] ?? 0)).map(([choice]) => choice)
}

/** The choices that contain every word of a text, best first. If none does, those that are spelt most like it. */
export function matchChoices(choices: Choice[], text: string): Choice[] {
  if (!text) return [...choices]
  const words = wordsOf(text).slice(0, MAX_WORDS)
  if (!words.length) return choices.filter(({ label }) => label.includes(text))
  const whole = spaced(words)
  const start = whole.trimEnd()
  const wordStarts = words.map((word) => ` ${word}`)
  const [exact, starting, byWord, inside]: [Choice[], Choice[], Choice[], Choice[]] = [[], [], [], []]
  for (const { choice, label, value } of indexOf(choices)) {
    if (label === whole || value === whole) exact.push(choice)
    else if (label.startsWith(start)) starting.push(choice)
    else if (wordStarts.every((word) => label.includes(word) || value.includes(word))) byWord.push(choice)
    else if (words.every((word) => label.includes(word))) inside.push(choice)
  }
  const found = exact.concat(starting, byWord, inside)
  return found.length ? found : nearestTo(choices, words)
}

/** The choices that a text names: those whose label is its words, or else those whose label has them all, whole. */
export function choicesNamedBy(choices: Choice[], text: string): Choice[] {
  const words = wordsOf(text)
  // A bare number may be an invented id, which must not pass as the house number in some label.
  if (!/\p{L}/u.test(text) || !words.length) return []
  const named = indexOf(choices).filter(({ label }) => words.every((word) => label.includes(` ${word} `)))
  const exact = named.filter(({ label }) => label === spaced(words))
  return (exact.length ? exact : named).map(({ choice }) => choice)
}
