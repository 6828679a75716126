import { setTimeout as sleep } from 'node:timers/promises'
import { PROMPT } from './workload.js'

const composer = (page) => page.locator('textarea:not([aria-hidden]), [contenteditable=true]').first()

async function cpuDuring({ page, cdp }, action) {
  const read = async () =>
    Object.fromEntries((await cdp.send('Performance.getMetrics')).metrics.map((m) => [m.name, m.value]))
  const start = await page.evaluate(() => performance.now())
  const before = await read()
  const extra = await action()
  await sleep(300) // count the work that follows the last update too
  const after = await read()
  const ms = (name) => (after[name] - before[name]) * 1000
  return {
    cpuMs: ms('TaskDuration'),
    scriptMs: ms('ScriptDuration'),
    layoutMs: ms('LayoutDuration'),
    styleMs: ms('RecalcStyleDuration'),
    layouts: after.LayoutCount - before.LayoutCount,
    longestMs: await page.evaluate((time) => bench.longestSince(time), start),
    ...extra,
  }
}

/** Waits (5 s at most) until the main thread is nearly idle, so earlier work is not billed to the next step. */
async function settle(tab) {
  for (let i = 0; i < 16 && (await cpuDuring(tab, () => {})).cpuMs > 15; i++);
}

async function open({ cdp, opening }) {
  await cdp.send('HeapProfiler.collectGarbage')
  const { usedSize } = await cdp.send('Runtime.getHeapUsage')
  return { ...opening, heapMb: usedSize / 1e6, nodes: (await cdp.send('Memory.getDOMCounters')).nodes }
}

async function stream(tab) {
  const { page } = tab
  await composer(page).focus()
  await page.keyboard.insertText(PROMPT)
  await settle(tab)
  const result = await cpuDuring(tab, async () => {
    const [lagMs] = await Promise.all([page.evaluate(() => bench.replied()), page.keyboard.press('Enter')])
    return { lagMs }
  })
  await page.evaluate(() => bench.verify())
  return result
}

async function typing(tab) {
  const typed = 'the quick brown fox jumps over the lazy dog again.'
  await composer(tab.page).focus()
  await settle(tab)
  const result = await cpuDuring(tab, () => tab.page.keyboard.type(typed, { delay: 30 }))
  if ((await composer(tab.page).evaluate((el) => el.value ?? el.textContent)) !== typed)
    throw new Error('typed text was lost')
  return result
}

/** The number of earlier messages, and what to measure then. */
export const WORKLOADS = {
  stream: [0, stream],
  'stream-1k': [1000, stream],
  'open-1k': [1000, open],
  'open-10k': [10_000, open],
  typing: [1000, typing],
}
