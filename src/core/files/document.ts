import { AgentError } from '../error.ts'
import { loadChunk } from '../promises.ts'
import { type Bytes, toBase64 } from './bytes.ts'
import { decodeText } from './decode-text.ts'
import { type ChatDocument, percentLeft } from './file.ts'

/** Its base64 fits in one message, and in one request to the proxy. */
const MAX_BYTES = 10_000_000
/** About 25,000 tokens, or 40 dense pages. */
const MAX_TEXT = 100_000

type Content = Omit<ChatDocument, 'id' | 'name'>

export const invalidFile = (message: string, cause?: unknown): AgentError =>
  new AgentError('invalid-file', message, { cause })

export async function bytesOfBlob(blob: Blob): Promise<Bytes> {
  try {
    return new Uint8Array(await blob.arrayBuffer())
  } catch (cause) {
    throw invalidFile(
      'This file could not be read. It may have been moved or changed, so please choose it again.',
      cause,
    )
  }
}

/** Cuts at the end of a line where one is near, since half a row would show a wrong figure. */
export function cutText(text: string, length: number, percentRead?: number): Pick<Content, 'text' | 'percentRead'> {
  if (text.length <= length) return { text, ...(percentRead && { percentRead }) }
  const lineEnd = text.lastIndexOf('\n', length)
  const end = lineEnd > length * 0.9 ? lineEnd : length
  return { text: text.slice(0, end), percentRead: percentLeft(end, text.length, percentRead) }
}

async function textOfPdf(bytes: Bytes): Promise<Omit<Content, 'mediaType' | 'base64'>> {
  const { readPdf } = await loadChunk(import('./pdf.ts'))
  const { text, percentRead, ...rest } = await readPdf(bytes, MAX_TEXT)
  return { ...rest, ...cutText(text, MAX_TEXT, percentRead) }
}

async function textOfPlainFile(bytes: Bytes): Promise<Pick<Content, 'text' | 'percentRead'>> {
  const text = await decodeText(bytes)
  if (text === undefined)
    throw invalidFile('This file is not text, whatever its name says, or it is damaged. Please export it again.')
  if (!text.trim()) throw invalidFile('This file is empty.')
  return cutText(text.trimEnd(), MAX_TEXT)
}

export async function readDocument(file: Blob, mediaType: ChatDocument['mediaType']): Promise<Content> {
  if (!file.size) throw invalidFile('This file is empty.')
  if (file.size > MAX_BYTES)
    throw new AgentError(
      'too-large',
      `This file is too large: the limit is ${MAX_BYTES / 1e6} MB. Please attach a part of it.`,
    )
  const bytes = await bytesOfBlob(file)
  // The bytes are encoded first, because PDF.js takes them over.
  const base64 = toBase64(bytes)
  return { mediaType, base64, ...(await (mediaType === 'application/pdf' ? textOfPdf : textOfPlainFile)(bytes)) }
}
