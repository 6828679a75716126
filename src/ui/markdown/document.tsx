'use client'
import { type ReactElement, useState } from 'react'
import { renderBlocks } from './blocks.tsx'
import { LinksContext, StreamingContext } from './inline.tsx'
import { createReader } from './reader.ts'

export function Document({ text, streaming }: { text: string; streaming: boolean }): ReactElement {
  const [read] = useState(createReader)
  const { blocks, links } = read(text, streaming)
  return (
    <div className="fo-markdown" dir="auto">
      <LinksContext.Provider value={links}>
        <StreamingContext.Provider value={streaming}>{renderBlocks(blocks, streaming)}</StreamingContext.Provider>
      </LinksContext.Provider>
    </div>
  )
}
