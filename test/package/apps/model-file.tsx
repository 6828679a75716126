'use client'

import { localModel } from 'frontoffice/local'
import { useState } from 'react'

/** Starts a model, which works only if the app's bundler has found wllama and its WebAssembly. */
export function ModelFile() {
  const [outcome, setOutcome] = useState('')
  const start = (model: File | undefined) =>
    localModel({ model, contextLength: 256 })
      .load()
      .then(
        () => setOutcome('Started'),
        (error: Error) => setOutcome(error.message),
      )
  return (
    <>
      <input type="file" aria-label="Model" onChange={({ target }) => start(target.files?.[0])} />
      {outcome && <p id="outcome">{outcome}</p>}
    </>
  )
}
