import { createBot, inMemory, tool } from '../../../src/core.ts'
import { scriptedAdapter } from '../../../src/testing/scripted-adapter.ts'

const memory = inMemory()
const tools = { pay: tool({ description: 'Pays', needsApproval: true, run: () => 'Paid.' }) }
const botOf = (id, reply, options) =>
  createBot({ adapter: scriptedAdapter([reply]), youAre: 'a host', id, memory, tools, ...options })

const idle = botOf('idle', 'Hello')
await idle.sendMessage('Hi')

const waiting = botOf('waiting', { calls: [{ name: 'pay' }] })
waiting.sendMessage('Pay')
await new Promise((resolve) => waiting.on('did-request-approval', resolve))
const following = botOf('waiting')
await following.ready

const failing = botOf('failing', 'Hello', { memory: { ...memory, append: () => Promise.reject(new Error('Down')) } })
await failing.sendMessage('Hi')

const statuses = [idle, waiting, following].map(({ store }) => store.getState().status)
console.log(...statuses, failing.store.getState().saveError.code)
