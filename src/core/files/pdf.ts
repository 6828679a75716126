import type { PDFDocumentProxy, PDFPageProxy } from 'unpdf/pdfjs'
import { AgentError } from '../error.ts'
import { loadChunk } from '../promises.ts'
import { type Bytes, pause } from './bytes.ts'
import { type ChatDocument, percentLeft } from './file.ts'

type PdfText = Pick<ChatDocument, 'text' | 'percentRead' | 'pages' | 'pagesWithoutText' | 'isEncrypted'>

interface TextItem {
  str: string
  hasEOL: boolean
  width: number
  height: number
  transform: [number, number, number, number, x: number, y: number]
}

interface FormWidget {
  fieldName?: string
  alternativeText?: string
  fieldValue?: string | string[] | null
}

/** Pages with little text would otherwise be read by the thousand. */
const MAX_PAGES = 500

let loading: Promise<typeof import('unpdf/pdfjs')> | undefined

/** This build of PDF.js needs no worker file. It sets globals that would break an app's own PDF.js, so they are reset. */
async function loadPdfJs(): Promise<typeof import('unpdf/pdfjs')> {
  const { pdfjsLib, pdfjsWorker } = globalThis as Record<string, unknown>
  try {
    const pdfJs = await loadChunk(import('unpdf/pdfjs'))
    // Its first worker takes the code from a global, and keeps it for all later ones.
    const worker = pdfJs.PDFWorker.create({ verbosity: 0 })
    await worker.promise
    worker.destroy()
    return pdfJs
  } catch (thrown) {
    loading = undefined
    throw thrown
  } finally {
    Object.assign(globalThis, { pdfjsLib, pdfjsWorker })
  }
}

/** `getTextContent` would do, but it iterates over a stream, which Safari cannot. */
async function itemsOf(page: PDFPageProxy): Promise<TextItem[]> {
  const reader: ReadableStreamDefaultReader<{ items: TextItem[] }> = page.streamTextContent().getReader()
  const chunks: TextItem[][] = []
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) chunks.push(chunk.value.items)
  return chunks.flat()
}

/** A wide gap becomes a tab, so that the cells of a table stay apart. */
function joinItems(items: TextItem[]): string {
  let last: TextItem | undefined
  const parts = items.map((item) => {
    const { str, hasEOL, height, transform } = item
    const isBlank = !str.trim()
    const gap = last && !isBlank ? transform[4] - last.transform[4] - last.width : 0
    if (hasEOL || !isBlank) last = hasEOL ? undefined : item
    return `${gap > height ? '\t' : ''}${str}${hasEOL ? '\n' : ''}`
  })
  return parts.join('').replaceAll(' \t', '\t')
}

/** What has been typed into a PDF form is no part of its pages' text. */
async function filledFieldsOf(page: PDFPageProxy): Promise<string[]> {
  const widgets: FormWidget[] = await page.getAnnotations()
  const lines = widgets
    .filter(({ fieldValue }) => fieldValue?.length && fieldValue !== 'Off')
    .map(({ fieldName, alternativeText, fieldValue }) => `${alternativeText || fieldName}: ${fieldValue}`)
  return [...new Set(lines)]
}

async function textOfPage(pdf: PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number)
  const text = [joinItems(await itemsOf(page)), ...(await filledFieldsOf(page))].join('\n').trim()
  page.cleanup()
  return text
}

async function readPages(pdf: PDFDocumentProxy, maxChars: number): Promise<PdfText> {
  const pages = pdf.numPages
  const texts: string[] = []
  for (let length = 0; texts.length < Math.min(pages, MAX_PAGES) && length <= maxChars; await pause()) {
    texts.push(await textOfPage(pdf, texts.length + 1))
    length += (texts.at(-1) as string).length
  }
  const pagesWithoutText = texts.filter((text) => !text).length
  if (pagesWithoutText === texts.length)
    throw new AgentError(
      'invalid-file',
      'This PDF has no text to read, so it is probably a scan. Please attach photos or screenshots of its pages.',
    )
  const marked = texts.map((text, at) => (text ? `[Page ${at + 1}]\n${text}` : `[Page ${at + 1} has no text]`))
  const { info } = await pdf.getMetadata()
  return {
    text: (pages > 1 ? marked : texts).join('\n\n'),
    pages,
    ...(texts.length < pages && { percentRead: percentLeft(texts.length, pages) }),
    ...(pagesWithoutText && { pagesWithoutText }),
    ...(Reflect.get(info, 'EncryptFilterName') && { isEncrypted: true }),
  }
}

/** Reads pages until it has more than `maxChars` of text. */
export async function readPdf(data: Bytes, maxChars: number): Promise<PdfText> {
  loading ??= loadPdfJs()
  const task = (await loading).getDocument({ data, verbosity: 0, isEvalSupported: false, disableFontFace: true })
  try {
    return await readPages(await task.promise, maxChars)
  } catch (cause) {
    if (cause instanceof AgentError) throw cause
    const message =
      (cause as Error).name === 'PasswordException'
        ? 'This PDF is locked with a password. Please open it, print it to a new PDF, and attach that.'
        : 'This PDF is damaged or incomplete. Please download or export it again.'
    throw new AgentError('invalid-file', message, { cause })
  } finally {
    await task.destroy()
  }
}
