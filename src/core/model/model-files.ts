import { type ChatDocument, percentLeft } from '../files/file.ts'
import type { ModelPdf } from './adapter.ts'
import { toDocumentBlock, withCutMark } from './document-text.ts'

/** Providers also look at each page as an image, so a longer PDF would fill the window. Its text is sent instead. */
const MAX_NATIVE_PAGES = 25

/**
 * In characters. An image or a page costs about 1,500 tokens. A large file counts for more, which keeps a request's
 * body under 20 MB.
 */
export const sizeOfBytes = (base64: string, pages = 1): number => Math.max(6000 * pages, base64.length / 40)

interface ModelDocument {
  block: string
  pdf?: ModelPdf
  size: number
}

/** Fits a document in `room` characters. It first gives up the PDF itself, and then the end of its text. */
export function toModelDocument(document: ChatDocument, room: number, mayBeNative: boolean): ModelDocument {
  const { name, text, base64, pages = Infinity, percentRead, isEncrypted } = document
  const percent = text.length > room ? percentLeft(room, text.length, percentRead) : percentRead
  const block = toDocumentBlock(name, withCutMark(text.slice(0, room), percent))
  const nativeSize = block.length + sizeOfBytes(base64, pages)
  const isNative = mayBeNative && base64 && pages <= MAX_NATIVE_PAGES && nativeSize <= room && !percent && !isEncrypted
  return isNative ? { block, pdf: { name, base64 }, size: nativeSize } : { block, size: block.length }
}
