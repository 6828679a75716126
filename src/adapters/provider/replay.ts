import type { ModelMessage, ModelToolCall, Replay } from '../../core/model/adapter.ts'
import type { Settings } from './wire.ts'

export type AssistantMessage = Extract<ModelMessage, { role: 'assistant' }>

type Fields = Record<string, unknown>

/**
 * One part of a reply, in the order the provider sent it. Text is kept as a length and a call as a mere place, so
 * the message stays the only copy of both. `fields` is what the provider wants back beside them.
 */
export type Slot =
  | { kind: 'signed'; fields: Fields }
  | { kind: 'text'; length: number; fields?: Fields }
  | { kind: 'call'; fields?: Fields }

type Piece =
  | { kind: 'signed'; fields: Fields }
  | { kind: 'text'; text: string; fields?: Fields }
  | { kind: 'call'; call: ModelToolCall; fields?: Fields }

export const replayOf = (slots: Slot[], { source }: Settings): Replay | undefined =>
  slots.some((slot) => slot.fields) ? { source, data: slots } : undefined

/**
 * Lays a message out as the provider first sent it, or else as text and then calls. A replay may have come through
 * the proxy from anyone, so callers take from `fields` only what they expect.
 */
export function piecesOf(message: AssistantMessage, { source, without }: Settings): Piece[] {
  const { text, toolCalls = [], replay } = message
  if (!text.trim() && !toolCalls.length) return []
  const isOurs = replay?.source === source && !without.has('replay')
  const slots: Slot[] = isOurs && Array.isArray(replay.data) ? replay.data.filter(Boolean) : []
  const lastText = slots.findLast((slot) => slot.kind === 'text')
  const pieces: Piece[] = []
  let written = 0
  let called = 0
  for (const slot of slots) {
    const call = toolCalls[called]
    if (slot.kind === 'signed' && slot.fields) pieces.push(slot)
    else if (slot.kind === 'text') {
      const part = text.slice(written, slot === lastText ? undefined : written + slot.length)
      pieces.push({ kind: 'text', text: part, fields: slot.fields })
      written += part.length
    } else if (slot.kind === 'call' && call) {
      pieces.push({ kind: 'call', call, fields: slot.fields })
      called++
    }
  }
  if (text && !lastText) {
    const firstCall = pieces.findIndex((piece) => piece.kind === 'call')
    pieces.splice(firstCall < 0 ? pieces.length : firstCall, 0, { kind: 'text', text })
  }
  return [...pieces, ...toolCalls.slice(called).map((call): Piece => ({ kind: 'call', call }))]
}

/** What Gemini takes in place of a signature on a call that it did not make. */
export const UNSIGNED = 'skip_thought_signature_validator'
