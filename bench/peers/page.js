// The in-page half of the runner: supplies history and deltas, and watches the DOM.
import { HISTORY_END, makeHistory, makeReply, PROMPT, REPLY_END } from './workload.js'

const root = document.getElementById('root')
const now = () => performance.timeOrigin + performance.now()
const afterFrame = () =>
  new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done, { priority: 'user-blocking' })))

/** Nodes from the end of the chat backwards, shadow roots included. */
function* backwards(node = root) {
  if (node.nodeName === 'STYLE') return
  for (let child = (node.shadowRoot ?? node).lastChild; child; child = child.previousSibling) yield* backwards(child)
  yield node
}

/** Looks only near the end, so that watching costs the same in a long thread. */
function findText(marker) {
  let budget = 1000
  for (const node of backwards()) {
    if (node.data?.includes(marker)) return node
    if (!budget--) return
  }
}

function onScreen(marker) {
  const node = findText(marker)
  if (!node?.parentElement.checkVisibility({ contentVisibilityAuto: true, visibilityProperty: true })) return false
  const range = new Range()
  range.setStart(node, node.data.lastIndexOf(marker))
  range.setEnd(node, node.length)
  const box = range.getBoundingClientRect()
  return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight
}

/** Until its parser has loaded, frontoffice shows a reply's words from an attribute. */
function wordsOnScreen(marker) {
  const standIn = [...root.querySelectorAll('[data-text]')].findLast(({ dataset }) => dataset.text.includes(marker))
  if (!standIn) return onScreen(marker)
  const { height, bottom } = standIn.getBoundingClientRect()
  return (
    getComputedStyle(standIn, '::before').visibility === 'visible' && height > 0 && bottom > 0 && bottom <= innerHeight
  )
}

async function painted(marker, isShown = onScreen) {
  do await afterFrame()
  while (!isShown(marker))
}

function inDom(marker) {
  return new Promise((done) => {
    const check = () => {
      if (!findText(marker)) return
      observer.disconnect()
      done(now())
    }
    const observer = new MutationObserver(check)
    for (const target of [root, root.firstElementChild.shadowRoot].filter(Boolean))
      observer.observe(target, { subtree: true, childList: true, characterData: true })
    check()
  })
}

// Runs in a worker: like a server, it keeps its pace however busy the page is.
function sender() {
  self.onmessage = ({ data: { deltas, rate } }) => {
    const sleeper = new Int32Array(new SharedArrayBuffer(4))
    const start = performance.now()
    deltas.forEach((delta, i) => {
      Atomics.wait(sleeper, 0, 0, Math.max(0, start + (i * 1000) / rate - performance.now()))
      postMessage(i < deltas.length - 1 ? delta : { delta, sentAt: performance.timeOrigin + performance.now() })
    })
  }
}

export function install(app) {
  const worker = new Worker(URL.createObjectURL(new Blob([`(${sender})()`])))
  const lastDelta = Promise.withResolvers()
  const slow = []
  let reply
  for (const type of ['longtask', 'long-animation-frame'])
    new PerformanceObserver((list) => slow.push(...list.getEntries())).observe({ type })

  async function* deltas(rate) {
    const queue = []
    let wake
    worker.onmessage = ({ data }) => {
      if (data.sentAt) lastDelta.resolve(data.sentAt)
      queue.push(data.delta ?? data)
      wake()
    }
    worker.postMessage({ deltas: reply.deltas, rate })
    for (let i = 0; i < reply.deltas.length; i++) {
      if (i === queue.length) await new Promise((resolve) => (wake = resolve))
      yield queue[i]
    }
  }

  window.bench = {
    async open({ seed, count, chars, shape, rate, options, text }) {
      reply = makeReply(seed, chars, shape, text)
      const history = JSON.parse(JSON.stringify(makeHistory(seed, count))) // flat strings, as from a server
      await afterFrame()
      const start = now()
      app.mount(root, { history, streamReply: () => deltas(rate), options })
      if (!count) return {}
      await painted(HISTORY_END, wordsOnScreen)
      const readableMs = now() - start
      if (!onScreen(HISTORY_END)) await painted(HISTORY_END)
      return { readableMs, formattedMs: now() - start }
    },
    async replied() {
      const sentAt = await lastDelta.promise
      const lagMs = (await inDom(REPLY_END)) - sentAt
      await painted(REPLY_END) // also proves that the chat stayed at the bottom
      return lagMs
    },
    longestSince: (time) => Math.max(0, ...slow.filter((e) => e.startTime + e.duration > time).map((e) => e.duration)),
    /** Throws unless every word of the reply is in the DOM, in order, and its markdown became elements. */
    verify() {
      if (!reply.generated) return // which words of any other text should show is for a parser to say
      let text = ''
      const tags = new Set()
      for (const node of backwards()) {
        if (node.data === PROMPT) break
        if (node.nodeType === Node.TEXT_NODE) text = node.data.replace(/\s/g, '') + text
        tags.add(node.nodeName)
      }
      let at = 0
      for (const word of reply.text.replace(/\]\(.*?\)|```ts/g, ' ').match(/[a-z]+/gi)) {
        at = text.indexOf(word, at)
        if (at < 0) throw new Error(`reply is incomplete at "${word}"`)
        at += word.length
      }
      for (const [tag, syntax] of Object.entries({ TABLE: '| --- |', PRE: '```', LI: '\n- ' }))
        if (!app.plainText && reply.text.includes(syntax) && !tags.has(tag)) throw new Error(`no ${tag} in the reply`)
    },
  }
}
