import { AgentError, createOffice, inMemory, tool } from '../../../src/core.ts'
import { scriptedAdapter } from '../../../src/testing.ts'

const agent = (name, script, tools) => ({
  name,
  description: name,
  systemPrompt: name,
  adapter: scriptedAdapter(script),
  tools,
})
const poll = tool({
  description: 'Polls until it is stopped',
  run: (_, { signal }) =>
    new Promise(() => {
      const timer = setInterval(() => {}, 1000)
      signal.addEventListener('abort', () => clearInterval(timer))
    }),
})
const pay = tool({ description: 'Pays', needsApproval: true, run: () => 'Paid' })
const calls = ['limited', 'poller', 'cashier', ...Array(20).fill('poller')].map((name) => ({
  name,
  input: { task: 'Go' },
}))

const office = createOffice({
  memory: inMemory(),
  concurrency: calls.length,
  manager: agent('Boss', [{ calls }]),
  workers: [
    agent('Limited', () => new AgentError('rate-limit', 'Slow down', { retryAfterMs: 59_000 })),
    agent('Poller', () => ({ calls: [{ name: 'poll' }] }), { poll }),
    agent('Cashier', [{ calls: [{ name: 'pay' }] }], { pay }),
  ],
})
await office.ready
office.on('did-request-approval', () => setTimeout(office.close, 50))
console.log((await office.executeTask({ title: 'Wait', description: 'Wait' })).status)
