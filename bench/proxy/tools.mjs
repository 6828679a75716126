// Times a new conversation's first turn, in which a model that answers at once calls tools and then speaks.
// The page, the proxy and the MCP server share this process, so the time is the work of all three, with no network.
// An argument picks the rows whose names include it.
import assert from 'node:assert/strict'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod'
import { createBot, proxyAdapter } from '../../dist/core.js'
import { mcpTools } from '../../dist/mcp.js'
import { createProxyHandler } from '../../dist/server.js'
import { compare, fixed } from '../office/compare.mjs'
import { range } from '../range.mjs'

const ROUNDS = 5
const youAre = 'a warm receptionist'

const parametersOf = () => z.object({ day: z.iso.date(), query: z.string(), limit: z.int().max(20).optional() })

/** Rows of about 100 characters each. */
const resultOf = (kB) => ({
  rows: range(kB * 10, (id) => ({
    id,
    name: `Customer ${id}`,
    notes: 'Prefers the chair by the window, and no small talk.',
    visits: 3,
  })),
})

const ownTools = (count, result) =>
  Object.fromEntries(
    range(count, (index) => [
      `find${index}`,
      { description: 'Looks in the diary', parameters: parametersOf(), run: () => result },
    ]),
  )

async function connectMcp(count, result) {
  const server = new Server({ name: 'diary', version: '1' }, { capabilities: { tools: {} } })
  const tools = range(count, (index) => ({
    name: `find${index}`,
    description: 'Looks in the diary',
    inputSchema: z.toJSONSchema(parametersOf()),
  }))
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }))
  // The protocol asks a server to send a structured result as text too.
  server.setRequestHandler(CallToolRequestSchema, () => ({
    structuredContent: result,
    content: [{ type: 'text', text: JSON.stringify(result) }],
  }))
  const client = new Client({ name: 'bench', version: '1' })
  const [near, far] = InMemoryTransport.createLinkedPair()
  await Promise.all([server.connect(far), client.connect(near)])
  return client
}

const modelThatCalls = (calls, tools) => ({
  async *stream({ messages }) {
    if (messages.at(-1).role === 'tool') yield { type: 'text', text: 'Done' }
    else
      yield* range(calls, (index) => ({
        type: 'tool-call',
        id: `call_${index}`,
        name: `find${index % tools}`,
        json: `{"day":"2027-03-04","query":"Customer ${index}"}`,
      }))
    yield { type: 'finish', reason: 'stop' }
  },
})

let users = 0

/** Makes a function that opens a page. Each is another user's, so that the default limits can stay on. */
function behindProxy(adapter, tools) {
  const handler = createProxyHandler({
    adapter,
    tools,
    bot: { youAre },
    authorize: ({ headers }) => headers.get('user'),
  })
  const fetch = (url, init) => handler(new Request(url, init))
  return () =>
    createBot({
      youAre,
      adapter: proxyAdapter({ url: 'http://localhost/chat', headers: { user: `${++users}` }, fetch }),
    })
}

async function measure({ calls = 1, tools = 5, kB = 1 }) {
  const adapter = modelThatCalls(calls, tools)
  const result = resultOf(kB)
  const own = ownTools(tools, result)
  const client = await connectMcp(tools, result)
  const listMcp = () => mcpTools(client, { needsApproval: false })
  const mcp = await listMcp()
  const kinds = {
    'in the page': () => createBot({ youAre, adapter, tools: own }),
    'on the server': behindProxy(adapter, own),
    'MCP on the server': behindProxy(adapter, mcp),
    'MCP, chosen for each user': behindProxy(adapter, () => ({ ...mcp })),
  }
  const row = await compare(kinds, ROUNDS, async (open) => {
    const bot = open()
    const start = performance.now()
    await bot.sendMessage('Go')
    const ms = performance.now() - start
    const statuses = bot.store.getState().messages[1].toolCalls.map(({ status }) => status)
    assert.deepEqual(statuses, Array(calls).fill('done'))
    return ms
  })
  const listing = await compare({ 'mcpTools()': listMcp }, ROUNDS, async (list) => {
    const start = performance.now()
    await list()
    return performance.now() - start
  })
  await client.close()
  return Object.fromEntries(Object.entries({ ...row, ...listing }).map(([kind, ms]) => [kind, fixed(ms)]))
}

const cases = {
  '1 call, 5 tools, 1 kB': {},
  '10 calls': { calls: 10 },
  '100 calls': { calls: 100 },
  '50 tools': { tools: 50 },
  '500 tools': { tools: 500 },
  '100 calls of 500 tools': { calls: 100, tools: 500 },
  'a result of 100 kB': { kB: 100 },
  'a result of 1 MB': { kB: 1000 },
}

await measure({ calls: 50, tools: 50, kB: 10 })
const table = {}
for (const [name, size] of Object.entries(cases))
  if (name.includes(process.argv[2] ?? '')) table[name] = await measure(size)
console.log('Milliseconds for a turn, and for listing the tools of the MCP server')
console.table(table)
