// The documents that are attached, by kind. Each is made in Node, for a number of pages.
import { PDFDocument } from '@cantoo/pdf-lib'
import { csv, PAGE_CHARACTERS, prose } from './inputs.mjs'

async function pdf(pages) {
  const document = await PDFDocument.create()
  for (let page = 0; page < pages; page++)
    document.addPage().drawText(prose(PAGE_CHARACTERS, '\n'), { x: 40, y: 800, size: 9, lineHeight: 14 })
  return document.save()
}

export const FILES = {
  text: (pages) => new File([prose(pages * PAGE_CHARACTERS, '\n')], 'notes.txt'),
  CSV: (pages) => new File([csv(pages)], 'order.csv'),
  'Windows-1252 CSV': (pages) => new File([Buffer.from(csv(pages), 'latin1')], 'order.csv'),
  PDF: async (pages) => new File([await pdf(pages)], 'report.pdf'),
}
