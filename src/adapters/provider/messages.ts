import type { ModelImage, ModelMessage, ModelToolCall } from '../../core/model/adapter.ts'
import { withoutNotes } from '../../core/model/context-notes.ts'
import type { Settings } from './spec.ts'

export const dataUrlOf = ({ mediaType, base64 }: ModelImage): string => `data:${mediaType};base64,${base64}`

/** Providers reject an empty message. */
export const orPlaceholder = (text: string): string => (text.trim() ? text : '(empty)')

/** For formats that have no flag for a failed call. */
export const resultTextOf = ({ text, isError }: Extract<ModelMessage, { role: 'tool' }>): string =>
  isError && !/^error\b/i.test(text) ? `Error: ${text}` : orPlaceholder(text)

/**
 * Claude takes what is inside a tool result for untrusted, so the app's context notes move from the end of a result to
 * a user message after it. Notes are only ever added to the last of a reply's results.
 */
export function withNotesAfterResults(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message, index): ModelMessage[] => {
    if (message.role !== 'tool' || messages[index + 1]?.role === 'tool') return [message]
    const text = withoutNotes(message.text)
    if (!text || text === message.text) return [message]
    return [
      { ...message, text },
      { role: 'user', text: message.text.slice(text.length).trimStart() },
    ]
  })
}

/**
 * A reply that the model gave in a call's arguments is repeated as text after the results, for the servers that refuse
 * a user message there. For any other server, the repeat only costs tokens.
 */
export function withoutRepeatedReplies(messages: ModelMessage[]): ModelMessage[] {
  let calls: ModelToolCall[] = []
  return messages.filter((message, index) => {
    if (message.role !== 'assistant') return true
    const given = calls.flatMap(({ input }) => Object.values(input))
    calls = message.toolCalls ?? []
    const before = messages[index - 1]
    const isBetween = before?.role === 'tool' && !before.isError && messages[index + 1]?.role === 'user'
    const isRepeat = given.some((value) => typeof value === 'string' && value.trim() === message.text)
    return !(isBetween && isRepeat && !calls.length && !message.replay)
  })
}

export interface RoleParts<Role, Part> {
  role: Role
  parts: Part[]
}

/** Many providers require roles to alternate, and reject empty messages. */
export function alternate<Role, Part>(messages: RoleParts<Role, Part>[]): RoleParts<Role, Part>[] {
  const joined: RoleParts<Role, Part>[] = []
  for (const { role, parts } of messages) {
    const last = joined.at(-1)
    if (last?.role === role) last.parts.push(...parts)
    else if (parts.length) joined.push({ role, parts: [...parts] })
  }
  return joined
}

/** Keeps an id that the provider accepts, and hashes any other to nine letters and digits. */
export function acceptableId(id: string, accepted: RegExp): string {
  if (accepted.test(id)) return id
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(36).padStart(9, '0').slice(-9)
}

export const isMistral = ({ model, dropped }: Settings): boolean =>
  /(mis|mix|codes|devs|magis|minis|pix)tral/i.test(model) || dropped.has('foreign ids')

/** A call id for a server that may host any model. Mistral takes only nine letters and digits. */
export const portableId = (id: string, settings: Settings): string =>
  acceptableId(id, isMistral(settings) ? /^[a-z\d]{9}$/i : /^[\w.:-]{1,40}$/)
