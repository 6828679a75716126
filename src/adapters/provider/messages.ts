import type { ModelImage, ModelMessage } from '../../core/model/adapter.ts'

export const dataUrlOf = ({ mediaType, base64 }: ModelImage): string => `data:${mediaType};base64,${base64}`

/** Providers refuse a message with nothing in it. */
export const orPlaceholder = (text: string): string => (text.trim() ? text : '(empty)')

/** For formats that have no flag for a failed call. */
export const resultTextOf = ({ text, isError }: Extract<ModelMessage, { role: 'tool' }>): string =>
  isError && !/^error\b/i.test(text) ? `Error: ${text}` : orPlaceholder(text)

/** The words in which Gemini, Ollama and others object to an image's format. */
export const GIF_REFUSAL = /\bgif\b|mime.?type|invalid image|image (format|type)/i

/** A GIF cannot be converted here, and it stays in the history, where it would fail every later request too. */
export function withoutGifs(message: ModelMessage): ModelMessage {
  if (message.role === 'assistant' || !message.images) return message
  const images = message.images.filter(({ mediaType }) => mediaType !== 'image/gif')
  if (images.length === message.images.length) return message
  return {
    ...message,
    images,
    text: `${message.text}\n[A GIF was left out: you cannot read them. Ask for a PNG or JPEG.]`,
  }
}

export interface Turn<Role, Part> {
  role: Role
  parts: Part[]
}

/** Drops empty turns and joins neighbours of one role: many providers and chat templates demand that roles alternate. */
export function alternate<Role, Part>(turns: Turn<Role, Part>[]): Turn<Role, Part>[] {
  const joined: Turn<Role, Part>[] = []
  for (const { role, parts } of turns) {
    const last = joined.at(-1)
    if (last?.role === role) last.parts.push(...parts)
    else if (parts.length) joined.push({ role, parts: [...parts] })
  }
  return joined
}

/** Keeps an id that the provider accepts. Any other becomes nine letters and digits, the same ones every time. */
export function acceptableId(id: string, accepted: RegExp): string {
  if (accepted.test(id)) return id
  let hash = 0xcbf29ce484222325n
  for (const byte of new TextEncoder().encode(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(36).padStart(9, '0').slice(-9)
}
