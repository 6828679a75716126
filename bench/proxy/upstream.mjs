// A Chat Completions server. The last message says how to answer: { startMs, tokens, gapMs }.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { serve } from './process.mjs'

const chunk = (choice, usage) => {
  const choices = [{ index: 0, delta: {}, finish_reason: null, ...choice }]
  return `data: ${JSON.stringify({ id: 'c1', object: 'chat.completion.chunk', created: 1, model: 'mock', choices, usage })}\n\n`
}
const TOKEN = chunk({ delta: { content: ' word' } })

serve(
  createServer(async (request, response) => {
    const { startMs, tokens, gapMs } = JSON.parse((await json(request)).messages.at(-1).content)
    await sleep(startMs)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (let sent = 0; sent < tokens; sent++) {
      response.write(TOKEN)
      if (gapMs) await sleep(gapMs)
    }
    const usage = { prompt_tokens: 100, completion_tokens: tokens, total_tokens: 100 + tokens }
    response.end(`${chunk({ finish_reason: 'stop' }, usage)}data: [DONE]\n\n`)
  }),
)
