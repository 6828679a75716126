// Fetches and serves a real model for `npm run eval`. With --gguf, it prints the model's path and ends instead.
import { parseArgs } from 'node:util'
import { ggufOf, nameOf, QUANTISATIONS, serve } from './ollama.mjs'

const { size, port, gguf } = parseArgs({
  options: {
    size: { type: 'string', default: '1.7B' },
    port: { type: 'string', default: '11434' },
    gguf: { type: 'boolean' },
  },
}).values

try {
  if (!(size in QUANTISATIONS)) throw new Error(`--size is one of: ${Object.keys(QUANTISATIONS).join(', ')}.`)
  if (gguf) {
    if (!ggufOf(size)) await serve(size, port)
    console.log(ggufOf(size))
    process.exit()
  }
  await serve(size, port)
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit())
  console.log(`Serving ${nameOf(size)} at http://127.0.0.1:${port}. Its GGUF is ${ggufOf(size)}`)
} catch (error) {
  console.error(error.message)
  process.exit(1)
}
