import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import type { ImageInput } from '../images/image.ts'
import { prepareImage } from '../images/prepare-image.ts'
import type { Message, UserMessage } from '../model/message.ts'
import type { MaybePromise } from '../waiting.ts'
import type { BotOptions, MessageInput } from './contract.ts'

const MAX_CHARS = 1_000_000
export const MAX_IMAGES = 20

/** Throws, or rejects for an image, if the input cannot be sent. */
export function toUserMessage(input: MessageInput): MaybePromise<UserMessage> {
  const given = typeof input === 'string' ? { text: input } : (input ?? {})
  const { text = '' } = given
  const images: readonly ImageInput[] = 'imageBase64' in given ? [given] : ('images' in given && given.images) || []
  if (typeof text !== 'string' || !(text.trim() || images.length))
    throw new AgentError('invalid-input', 'A message needs some text or an image.')
  if (text.length > MAX_CHARS || images.length > MAX_IMAGES)
    throw new AgentError('too-large', 'A message can hold a million characters and 20 images at most.')
  const message: UserMessage = { id: createId(), role: 'user', text, createdAt: Date.now() }
  return images.length
    ? Promise.all(images.map(prepareImage)).then((ready) => ({ ...message, images: ready }))
    : message
}

/** Their ids are their places, so that a server, the page it rendered and every other tab agree on them. */
export function openingMessages({
  greeting,
  initialMessages = [],
}: Pick<BotOptions, 'greeting' | 'initialMessages'>): Message[] {
  const opening = greeting ? [{ role: 'assistant' as const, text: greeting }, ...initialMessages] : initialMessages
  return opening.map(({ role, text }, index) => {
    if ((role !== 'user' && role !== 'assistant') || typeof text !== 'string')
      throw new AgentError('invalid-setup', `Each of "initialMessages" must be { role: 'user' | 'assistant', text }.`)
    return { id: `${index}`, role, text }
  })
}
