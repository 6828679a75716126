import { AgentError } from '../core/error.ts'

export const damaged = (cause?: unknown): AgentError =>
  new AgentError(
    'storage-damaged',
    'The saved conversation is damaged and was left as it is. Delete it to start over.',
    {
      cause,
    },
  )

export const gap = (from: number, count: number): AgentError =>
  new AgentError('invalid-input', `Cannot append from message ${from}: the conversation has ${count}.`)

/** Parses what a store wrote as JSON text. */
export function parseStored<Value>(text: unknown): Value {
  try {
    return JSON.parse(typeof text === 'string' ? text : '')
  } catch (cause) {
    throw damaged(cause)
  }
}
