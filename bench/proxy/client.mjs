import { Agent, request } from 'node:http'

const agent = new Agent({ keepAlive: true, maxFreeSockets: 1000 })
const system = 'You are a warm receptionist.'
const history = Array.from({ length: 10 }, (_, turn) => ({
  role: turn % 2 ? 'assistant' : 'user',
  text: 'An earlier message of ordinary length. '.repeat(8),
}))

const bodies = {
  direct: (messages) => ({ messages: messages.map(({ role, text }) => ({ role, content: text })) }),
  frontoffice: (messages) => ({ system, tools: [], messages }),
  'AI SDK': (messages) => ({
    system,
    messages: messages.map(({ role, text }, id) => ({ id: `${id}`, role, parts: [{ type: 'text', text }] })),
  }),
}

let users = 0

/** Resolves to the milliseconds until the first token. Rejects unless every token and the finish arrive. */
export function ask(name, url, reply) {
  const body = JSON.stringify(bodies[name]([...history, { role: 'user', text: JSON.stringify(reply) }]))
  const headers = { 'content-type': 'application/json', user: `${users++ % 1000}` }
  return new Promise((resolve, reject) => {
    const startedAt = performance.now()
    const signal = AbortSignal.timeout(120_000)
    const call = request(url, { method: 'POST', headers, agent, signal }, (response) => {
      let text = ''
      let firstTokenMs
      response.setEncoding('utf8').on('error', reject)
      response.on('data', (chunk) => {
        text += chunk
        if (firstTokenMs === undefined && text.includes(' word')) firstTokenMs = performance.now() - startedAt
      })
      response.on('end', () => {
        if (text.split(' word').length - 1 === reply.tokens && text.includes('"stop"')) resolve(firstTokenMs)
        else reject(new Error(`${name} lost part of a stream: ${text.slice(-200)}`))
      })
    })
    call.on('error', reject).end(body)
  })
}
