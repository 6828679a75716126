import { AgentError } from '../../../core/error.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import { excerpt } from '../../../core/model/passage.ts'
import type { Step } from '../model.ts'
import { CLAIM } from '../text/english.ts'
import type { FormContext } from './context.ts'

const MAX_COMPOSED_CHARS = 100_000
const MAX_ANSWER_CHARS = 400
const MAX_RESULT_CHARS = 2000

const valueInWords = ({ value, options }: ModelField): string =>
  options?.find((option) => option.value === value)?.label ??
  (typeof value === 'string' ? value : JSON.stringify(value))

/** Has the model write a field from the others, and from the person's latest wish. */
export async function* compose({ model, form, turn }: FormContext, field: ModelField): Step<string> {
  const known = form.fields.filter((other) => other.value !== undefined && other !== field)
  const parts = [
    ...known.map((other) => `${other.title}:\n${valueInWords(other)}`),
    turn.said,
    `Write the ${field.title}${field.description ? ` (${field.description})` : ''}, and nothing else.`,
  ]
  const prompt = {
    system: form.instructions,
    messages: [{ role: 'user' as const, text: parts.filter(Boolean).join('\n\n') }],
  }
  const { text, isWhole } = yield* model.write(prompt, MAX_COMPOSED_CHARS)
  if (!isWhole) throw new AgentError('cut-off', `The model ran out of room while it wrote “${field.title}”.`)
  // Models put a file in a code fence, with a sentence before it.
  return (/```.*\n([\s\S]*?)```/.exec(text)?.[1] ?? text).trim()
}

/**
 * The model's answer to a question of the person's. A small model says "I have booked it" as readily as anything else,
 * so sentences that claim an action, ask something, or hold a figure from nowhere are left out.
 */
export async function* answer({ model, form, turn }: FormContext, results: string[]): Step<string> {
  const choices = form.fields.flatMap(({ title, options }) =>
    options && options.length < 20 ? `${title} can be: ${options.map(({ label }) => label).join(', ')}.` : [],
  )
  const facts = [form.instructions, ...choices, ...results.map((result) => excerpt(result, MAX_RESULT_CHARS))].join(
    '\n',
  )
  const system = `${facts}\n\nAnswer in one short sentence, from these facts alone. If they do not say, say that you do not know.`
  const { text } = yield* model.write(
    { system, messages: [{ role: 'user', text: turn.said || '…' }] },
    MAX_ANSWER_CHARS,
  )
  const figures = new Set(`${facts} ${turn.said}`.match(/\d+/g))
  const isSafe = (sentence: string): boolean =>
    /[.!。]$/.test(sentence) &&
    !CLAIM.test(sentence) &&
    (sentence.match(/\d+/g) ?? []).every((figure) => figures.has(figure))
  return text
    .trim()
    .split(/(?<=[.!?。])\s+/)
    .slice(0, 2)
    .filter(isSafe)
    .join(' ')
}
