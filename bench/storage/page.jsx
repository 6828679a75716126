import { AgentChat, createBot, indexedDbMemory } from 'frontoffice'
import 'frontoffice/styles.css'
import { createRoot } from 'react-dom/client'

const LAST = 'This is the last message.'
const SENTENCE = 'A message of the length that people write, with a **bold** word and a little more after it. '
const memory = indexedDbMemory()
const youAre = 'a host'

const history = (count) =>
  Array.from({ length: count }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    text: at === count - 1 ? LAST : `${at}. ${SENTENCE.repeat(at % 2 ? 3 : 1)}`,
  }))

let askedAt = 0
const adapter = {
  async *stream() {
    askedAt = performance.now()
    yield { type: 'text', text: SENTENCE }
    yield { type: 'finish', reason: 'stop' }
  },
}

/** A bot that has loaded `count` messages from IndexedDB. A fixed window keeps its requests the same size. */
async function restored(id, count) {
  const options = { adapter, youAre, memory, id, contextWindow: 8 }
  const first = createBot({ ...options, initialMessages: history(count - 2) })
  await first.sendMessage(SENTENCE)
  await first.close()
  const bot = createBot(options)
  await bot.ready
  return bot
}

/** A request leaves once its message is saved, and `sendMessage` resolves once the reply is. */
async function time(bot) {
  const start = performance.now()
  await bot.sendMessage(SENTENCE)
  const turn = performance.now() - start
  if (!bot.store.getState().isSaved) throw new Error('The turn was not saved.')
  return { message: askedAt - start, turn }
}

/** Alternates between a fresh short conversation and one long one, which goes first every other time. */
async function save(count, samples) {
  const long = await restored('long', count)
  const times = { short: [], long: [] }
  for (let at = 0; at < samples; at++) {
    const bots = { short: await restored(`short-${at}`, 10), long }
    for (const size of at % 2 ? ['short', 'long'] : ['long', 'short']) times[size].push(await time(bots[size]))
    await bots.short.close()
  }
  return times
}

async function store(count) {
  const bot = createBot({ adapter, youAre, memory, id: 'restore', initialMessages: history(count) })
  bot.setDraft('Something to save')
  await bot.ready
  await bot.close()
}

/** From the first render of a fresh page to the end of the frame that shows the last message. */
function paint(source, count) {
  const props = source === 'memory' ? { id: 'restore' } : { initialMessages: history(count) }
  const root = document.getElementById('root')
  const isShown = () =>
    [...root.querySelectorAll('.fo-message')].some(
      (message) => message.textContent.includes(LAST) && message.getBoundingClientRect().top < innerHeight,
    )
  const start = performance.now()
  createRoot(root).render(<AgentChat adapter={adapter} youAre={youAre} {...props} />)
  return new Promise((resolve) => {
    const look = () => (isShown() ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look))
    requestAnimationFrame(look)
  })
}

Object.assign(window, { bench: { save, store, paint } })
