// Inputs and mock models that Node and the page share. Texts are drawn from a fixed seed, so that little repeats.
import * as z from 'zod'
import { range } from '../range.mjs'

let seed = 1
function below(limit) {
  seed = (seed * 48_271) % 2_147_483_647
  return seed % limit
}
const oneOf = (words) => words[below(words.length)]

const SYLLABLES = 'al ber cas dor el fen gar hol ir jan kel lin mor nes ol pen ros sut tor ul ven wick zé ön'.split(' ')
const word = () => range(2 + below(2), () => oneOf(SYLLABLES)).join('')
export const name = () => word().replace(/^./, (letter) => letter.toUpperCase())

const SENTENCES = [
  () => `We spoke to ${name()} ${name()} about the ${word()} on ${1 + below(28)} ${oneOf(['March', 'June'])}.`,
  () => `The ${word()} was not ready, so the van left ${name()} at ${1 + below(11)}:30 pm without it.`,
  () => `I paid £${below(900)} for ${oneOf(['two', 'three', 'twelve'])} boxes of ${word()} and one ${word()}.`,
  () => `Nobody at the café could say why the ${word()} had been left outside for so long.`,
  () => `Please write to ${word()}@example.com, or ring before ${oneOf(['Tuesday', 'Friday', 'tomorrow'])}.`,
]

/** Lines are made until there are `characters` of them. */
function fill(characters, line, separator) {
  let text = ''
  while (text.length < characters) text += line() + separator
  return text.slice(0, characters)
}

export const prose = (characters, separator = ' ') => fill(characters, () => oneOf(SENTENCES)(), separator)

export const PAGE_CHARACTERS = 3000

export const csv = (pages) =>
  `Item,Quantity,Day\n${fill(pages * PAGE_CHARACTERS, () => `${name()} ${word()},${below(99)},2027-03-1${below(9)}`, '\n')}`

export const rows = (count) =>
  range(count, (index) => ({ item: `${name()} ${word()}`, quantity: index + 1, day: `2027-03-1${below(9)}` }))

export const ROWS = z.array(z.object({ item: z.string(), quantity: z.int(), day: z.iso.date() }))

export const places = (count) => range(count, (index) => `${name()} ${oneOf(['Road', 'Quay', 'Park'])} ${index}`)

/** A label with two letters swapped. */
export const misspelt = (label) => label[0] + label[2] + label[1] + label.slice(3)

const KINDS = [
  [z.string(), name],
  [z.int(), () => below(99)],
  [z.iso.date(), () => `2027-03-1${below(9)}`],
  [z.enum(['red', 'green', 'blue']), () => 'green'],
  [z.email(), () => `ada${below(99)}@example.com`],
]

/** Fields of five kinds, with a value for each. */
export function fields(count) {
  const keyed = (make) => Object.fromEntries(range(count, (index) => [`field${index}`, make(KINDS[index % 5])]))
  return {
    shape: keyed(([schema]) => schema.meta({ title: `${name()} ${word()}` })),
    values: keyed(([, make]) => make()),
  }
}

export const jobOf = (shape) => ({
  name: 'job',
  yourJobIfYouChooseToAcceptItIs: 'to fill a form',
  stateSchema: z.object(shape),
})

const FINISH = { type: 'finish', reason: 'stop' }

export const saying = (text) => ({
  async *stream() {
    yield { type: 'text', text }
    yield FINISH
  },
})

/** Sends `values` to the form, in the pieces that `split` makes of the call's JSON. */
export const filling = (values, split = (json) => [json]) => ({
  async *stream({ messages }) {
    if (messages.at(-1).role === 'tool') return yield* saying('Which one?').stream()
    for await (const json of split(JSON.stringify({ say: 'Ok', values })))
      yield { type: 'tool-call', id: 'a', name: 'update_state', json }
    yield FINISH
  },
})

const FORMULAS = [
  () => `Then $x_{${below(99)}}^2 + \\alpha y = ${below(99)}$ holds.`,
  () => `The rate is $\\frac{${below(99)}}{n + ${below(9)}}$ at most.`,
  () => `So:\n$$\n\\int_0^{${below(99)}} \\sqrt{1 + t^2}\\,dt = \\sum_{k=1}^{n} \\frac{a_k}{k!}\n$$\n\n`,
]

export const formulas = (count) => range(count, (index) => FORMULAS[index % 3]()).join(' ')

export const matrix = (cells) =>
  `$$\n\\begin{pmatrix}\n${range(cells / 10, () => range(10, () => `a_{${below(99)}}`).join(' & ')).join(' \\\\\n')}\n\\end{pmatrix}\n$$`
