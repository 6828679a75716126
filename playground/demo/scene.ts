import type { ModelMessage, ModelRequest } from 'frontoffice/core'
import { setAt, type Values } from './values.ts'

export interface ToolResult {
  name: string
  input: Values
  text: string
  isError: boolean
}

/** All that a script knows. It is read from the request alone, so reloads and form edits cannot put it out of step. */
export interface Scene {
  system: string
  /** The person's latest words. */
  text: string
  hasImage: boolean
  /** Whether the request ends with those words, rather than with results or a cue to speak. */
  isAnswering: boolean
  /** Of the calls in the last response, when the request ends with them. */
  results: ToolResult[]
  /** What the script has said so far. */
  said: string[]
  /** The form's values, or else what the bot knows. */
  state: Values
  /** Every fact in the context notes, such as those that the page gives. */
  facts: Values
  /** Values that the form holds back, by path, since the person was in their fields. */
  suggested: [string, unknown][]
  /** The kit's list of invalid fields. */
  toCorrect: string
  isFinished: boolean
}

const NOTE = /\s*<context>\n(.*?)\n<\/context>$/s

const wordsOf = (message: ModelMessage | undefined): string => message?.text.replace(NOTE, '') ?? ''

function factsOf(messages: ModelMessage[]): Map<string, string> {
  const lines = messages.flatMap(({ text }) => NOTE.exec(text)?.[1]?.split('\n') ?? [])
  const facts = new Map(lines.map((line) => line.split(/: (.*)/s, 2) as [string, string]))
  for (const [subject, fact] of facts) if (fact === 'none') facts.delete(subject)
  return facts
}

function parseFact(fact: string): unknown {
  try {
    return JSON.parse(fact.replace(/( \(\S+ is ".*"\))?( \((entered by the person|not in the form[^)]*)\))?$/, ''))
  } catch {
    return fact
  }
}

function resultsOf(messages: ModelMessage[]): ToolResult[] {
  const at = messages.findLastIndex(({ role }) => role !== 'tool')
  const response = messages[at]
  const calls = (response?.role === 'assistant' && response.toolCalls) || []
  return calls.map(({ name, input }, index) => {
    const result = messages[at + 1 + index]
    return { name, input, text: wordsOf(result), isError: result?.role === 'tool' && !!result.isError }
  })
}

export function readScene({ system, messages, form }: ModelRequest): Scene {
  const facts = factsOf(messages)
  const latest = messages.findLast((message) => message.role === 'user' && (wordsOf(message) || message.images))
  const state: Values = JSON.parse(facts.get('Known already') ?? '{}')
  for (const [subject, fact] of facts)
    if (subject.startsWith('Form field ')) setAt(state, subject.slice('Form field '.length), parseFact(fact))
  // Notes leave out the values that the script has saved itself.
  for (const { path, value } of form?.fields ?? []) if (value !== undefined) setAt(state, path, value)
  return {
    system,
    text: wordsOf(latest),
    hasImage: latest?.role === 'user' && !!latest.images,
    isAnswering: latest === messages.at(-1),
    results: resultsOf(messages),
    said: messages.filter(({ role }) => role === 'assistant').map(wordsOf),
    state,
    facts: Object.fromEntries([...facts].map(([subject, fact]) => [subject, parseFact(fact)])),
    suggested: [...facts]
      .filter(([subject]) => subject.startsWith('Suggested for '))
      .map(([subject, fact]) => [subject.slice('Suggested for '.length), parseFact(fact)]),
    toCorrect: facts.get('To correct') ?? '',
    isFinished: facts.has('Finished'),
  }
}
