import { AgentChat, defineSkill, tool, useBot, useConversations } from 'frontoffice'
import 'frontoffice/styles.css'
import { scriptedAdapter } from 'frontoffice/testing'
import { createRoot } from 'react-dom/client'
import * as z from 'zod'

/** What has happened in this tab, kept through its reloads by other means than the kit's. */
const ledger = JSON.parse(sessionStorage.ledger ?? '{"count":0,"runs":[],"sent":[],"saved":{}}')
function note(change) {
  sessionStorage.ledger = JSON.stringify(Object.assign(ledger, change))
}
function next() {
  note({ count: ledger.count + 1 })
  return ledger.count
}
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

const work = {
  description: 'Does some work',
  parameters: z.object({ order: z.number() }),
  async run({ order }) {
    note({ runs: [...ledger.runs, order] })
    await pause(40)
  },
}
const skill = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book a table',
  stateSchema: z.object({
    name: z.string().meta({ title: 'Your name' }),
    guests: z.number(),
    pin: z.string().meta({ title: 'PIN', private: true, persist: false }),
  }),
  tools: { look: tool(work), pay: tool({ ...work, needsApproval: true }) },
})

/** Does what the last message's first word says. */
function respond({ messages }) {
  const { role, text } = messages.at(-1)
  const [word] = text.split(' ')
  if (role !== 'user') return 'That is done, and here is a little more about it.'
  if (word === 'look' || word === 'pay') return { calls: [{ name: word, id: `c${next()}`, input: { order: next() } }] }
  if (word === 'fill') return { state: { guests: next() }, say: 'I have noted how many you are.' }
  if (word === 'story') return { text: 'Once upon a time', until: new Promise(() => {}) }
  return word === 'chat' ? 'A reply that takes a few moments to arrive.'.repeat(3) : `Re: ${text}`
}
const adapter = scriptedAdapter(respond, { chunkDelayMs: Number(new URLSearchParams(location.search).get('pace')) })

function App() {
  const { bot } = useBot({ id: 'chat', adapter, youAre: 'a host', skill })
  Object.assign(window, { bot, list: useConversations() })
  return <AgentChat bot={bot} />
}
createRoot(document.getElementById('root')).render(<App />)

const labelled = (name) =>
  document.querySelector(`[aria-label="${name}"]`) ??
  [...document.querySelectorAll('label')].find(({ textContent }) => textContent.startsWith(name))?.control
const press = (name) =>
  [...document.querySelectorAll('button')].find(({ textContent }) => textContent === name)?.click()
const enter = (name) => labelled(name)?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))
function type(name, text) {
  const control = labelled(name)
  if (!control) return
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), 'value').set.call(control, text)
  control.dispatchEvent(new Event('input', { bubbles: true }))
}

/** Uses the page from within it, which is quick enough to meet the moments between two saves. */
const person = {
  send(text) {
    type('Message', text)
    enter('Message')
  },
  ask: (word) => bot.store.getState().queued.length < 3 && person.send(`${word} ${next()}`),
  draft: () => type('Message', `draft ${next()}`),
  name: () => type('Your name', `Name ${next()}`),
  commit: () => enter('Your name'),
  press,
}

/** Moments are counted in changes of the store, so that a slow machine meets the same kinds as a quick one. */
const afterChanges = (count) =>
  new Promise((resolve) => {
    let left = count
    bot.store.subscribe(() => --left < 0 && setTimeout(resolve))
    setTimeout(resolve, 80)
  })

/** Notes all that the page shows as sent, and all that the bot says is saved. */
function keepLedger() {
  new MutationObserver(() => {
    const bubbles = document.querySelectorAll('[data-role=user][data-state=settled] .fo-bubble')
    note({ sent: [...new Set([...ledger.sent, ...[...bubbles].map(({ textContent }) => textContent)])] })
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['data-state'] })
  bot.store.subscribe(() => queueMicrotask(() => bot.store.getState().isSaved && note({ saved: bot.serialize() })))
}

Object.assign(window, { ledger, person, keepLedger, afterChanges, pause })
