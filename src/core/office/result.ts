import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import type { Turn } from '../loop/agent.ts'
import { lastWords } from '../loop/conversation.ts'
import { runTurn } from '../loop/run-turn.ts'
import { callsOf, type Message } from '../model/message.ts'
import { parse, type Schema } from '../model/schema.ts'
import { RESULT_TOOL } from './options.ts'

const MAX_REMINDERS = 2

const submissionIn = (messages: Message[]): unknown =>
  messages.flatMap(callsOf).findLast(({ name, status }) => name === RESULT_TOOL && status === 'done')?.input

/** An agent's answer: its last words, or else the result that it handed in. */
export const contentOf = (messages: Message[]): string =>
  (callsOf(messages.at(-1)).some(({ name }) => name === RESULT_TOOL) &&
    (messages.at(-1)?.text || JSON.stringify(submissionIn(messages)))) ||
  lastWords(messages)

/** Parses what was handed in. Models also answer with the JSON itself, fenced or bare, and that will do. */
export async function resultOf(schema: Schema, messages: Message[]): Promise<unknown> {
  const words = lastWords(messages)
  return parse(
    schema,
    submissionIn(messages) ?? JSON.parse(words.slice(words.indexOf('{'), words.lastIndexOf('}') + 1)),
  )
}

/** Takes a turn, and reminds a manager that ends it without a valid result. */
export async function runToResult(turn: Turn, schema: Schema): Promise<void> {
  const { getState, set } = turn.store
  for (let reminders = 0; ; reminders++) {
    await runTurn(turn)
    try {
      await resultOf(schema, getState().messages)
      return
    } catch (cause) {
      turn.signal.throwIfAborted()
      const text = `Call ${RESULT_TOOL} with the result of the task.`
      // The reminder stays unanswered on failure, so that resuming has something to answer.
      set({ messages: [...getState().messages, { id: createId(), role: 'user', text, createdAt: Date.now() }] })
      if (reminders === MAX_REMINDERS)
        throw new AgentError(
          'invalid-state',
          'The manager gave no result that fits "resultSchema". Resume the task, or simplify the schema.',
          { cause },
        )
    }
  }
}
