import { lastWords } from '../loop/conversation.ts'
import { callsOf, type Message } from '../model/message.ts'
import type { Schema } from '../model/schema.ts'
import { isRecord } from '../plain-data.ts'
import type { Delegation } from './contract.ts'

const MAX_FINDING_CHARS = 2000

/** Written by hand, since the kit does not bundle zod. */
export const DELEGATION: Schema<Delegation> = {
  '~standard': {
    validate: (value) =>
      isRecord(value) && typeof value.task === 'string' && value.task.trim()
        ? { value: { task: value.task, context: value.context } }
        : { issues: [{ path: ['task'], message: 'Say in words what is to be done.' }] },
    jsonSchema: {
      input: () => ({
        type: 'object',
        properties: {
          task: { type: 'string', description: 'What to do, in full. They see nothing of this conversation.' },
          context: { type: 'string', description: 'Facts and earlier results that they need.' },
        },
        required: ['task'],
      }),
    },
  },
}

export function describeDelegation({ task, context }: Delegation): { title: string; description: string } {
  const background = typeof context === 'string' ? context : context !== null && JSON.stringify(context)
  return {
    title: task.trim().replace(/\n.*/s, '').slice(0, 120),
    description: background ? `${task}\n\nContext:\n${background}` : task,
  }
}

/** What an agent had found out before it failed, so that the next need not start from nothing. */
export function findingsOf(messages: Message[]): string {
  const findings = messages
    .flatMap(callsOf)
    .filter(({ status }) => status === 'done')
    .slice(-10)
    .map(({ name, result = '' }) => `${name}: ${result.slice(0, MAX_FINDING_CHARS)}`)
  const all = [...findings, lastWords(messages)].join('\n').trim()
  return all && `\nIts work so far:\n${all}`
}
