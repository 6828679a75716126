// Bundles each contestant, drives it in Chromium and prints medians. See README.md.
import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { chromium } from 'playwright-core'
import { launchOptions } from '../chromium.mjs'
import { buildFirstVisit, buildPage, FIRST_VISIT_BUNDLERS } from './bundle.mjs'
import { fetched } from './fetched.mjs'
import { WORKLOADS } from './measures.mjs'

const here = path.dirname(fileURLToPath(import.meta.url))
const DEFAULT_APPS = [
  'frontoffice',
  'frontoffice-form',
  'tanstack-virtual:throttle=50',
  'tanstack',
  'ai-sdk',
  'assistant-ui',
  'floor:once=1',
]
const text = (value) => ({ type: 'string', default: value })
const { values: args } = parseArgs({
  options: {
    apps: text(DEFAULT_APPS.join()),
    work: text('fetched,fetched-vite,stream,stream-1k,open-1k,open-10k,typing'),
    runs: text('3'),
    seed: text('1'),
    chars: text('8000'),
    rate: text('400'),
    shape: text('mixed'),
    cap: text('90'),
    reply: { type: 'string' },
    shots: { type: 'string' },
    json: { type: 'boolean' },
  },
})

const dist = fs.mkdtempSync(path.join(os.tmpdir(), 'frontoffice-bench-'))

class OverCap extends Error {}
const capped = (promise, what = '') =>
  Promise.race([
    promise,
    sleep(args.cap * 1000, null, { ref: false }).then(() => Promise.reject(new OverCap(`${what}over ${args.cap} s`))),
  ])

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }
const server = http.createServer((request, response) => {
  const file = path.join(dist, new URL(request.url, 'http://127.0.0.1').pathname)
  if (!TYPES[path.extname(file)] || !fs.existsSync(file)) return response.writeHead(404).end()
  response.writeHead(200, {
    'content-type': TYPES[path.extname(file)],
    'cross-origin-opener-policy': 'same-origin', // isolation gives precise clocks and Atomics.wait
    'cross-origin-embedder-policy': 'require-corp',
  })
  response.end(fs.readFileSync(file))
})

const isFirstVisit = (work) => work in FIRST_VISIT_BUNDLERS

let browser
async function measure(app, work) {
  browser ??= await chromium.launch(launchOptions())
  const context = await browser.newContext({ viewport: { width: 900, height: 700 }, serviceWorkers: 'block' })
  const page = await context.newPage()
  try {
    await context.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => {
        console.error(`  ${app.name}: blocked ${route.request().url()}`)
        return route.abort()
      },
    )
    page.on('pageerror', (error) => console.error(`  ${app.name}: ${error.message.slice(0, 200)}`))
    const site = `http://127.0.0.1:${server.address().port}`
    if (isFirstVisit(work)) {
      const folder = path.join(dist, `${app.id}-${work}`)
      await buildFirstVisit(app, work, folder)
      return await capped(fetched(page, folder, `${site}/${app.id}-${work}/index.html`))
    }
    const [count, workload] = WORKLOADS[work]
    const cdp = await context.newCDPSession(page)
    await cdp.send('Performance.enable', { timeDomain: 'threadTicks' })
    await page.goto(`${site}/${app.id}/index.html`)
    const setup = {
      count,
      seed: +args.seed,
      chars: +args.chars,
      rate: +args.rate,
      shape: args.shape,
      options: app.options,
      text: args.reply && fs.readFileSync(args.reply, 'utf8'),
    }
    const opening = await capped(
      page.evaluate((s) => bench.open(s), setup),
      'open ',
    )
    return await capped(workload({ page, cdp, opening }))
  } catch (error) {
    return error instanceof OverCap ? { over: error.message } : { error: error.message.split('\n')[0] }
  } finally {
    if (args.shots)
      await page.screenshot({ path: path.join(args.shots, `${app.id}-${work}.png`), timeout: 3000 }).catch(() => {})
    await context.close()
  }
}

const apps = args.apps.split(',').map((name, i) => {
  const [source, ...options] = name.split(':')
  return {
    name,
    id: `${i}-${path.parse(source).name}`,
    file: path.extname(source) ? path.resolve(source) : path.join(here, 'apps', `${source}.jsx`),
    options: Object.fromEntries(options.map((option) => option.split('='))),
  }
})
const works = args.work.split(',')

/** The floor renders no markdown, and the README's example is there only for its size. */
const takesPart = (name, work) => (isFirstVisit(work) ? !name.startsWith('floor') : name !== 'frontoffice-form')

function summarise(samples) {
  const failed = samples.find((sample) => sample.over || sample.error)
  if (failed) return failed
  const median = (key) => {
    const sorted = samples.map((sample) => sample[key]).sort((a, b) => a - b)
    return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2
  }
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, +median(key).toFixed(1)]))
}

try {
  for (const work of works) if (!isFirstVisit(work) && !WORKLOADS[work]) throw new Error(`unknown workload: ${work}`)
  if (works.some((work) => !isFirstVisit(work))) for (const app of apps) await buildPage(app, path.join(dist, app.id))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const results = {}
  for (const work of works) {
    const samples = new Map(apps.filter(({ name }) => takesPart(name, work)).map((app) => [app, []]))
    // Contestants take turns, so that a noisy minute does not land on one of them.
    for (let run = 0; run < (isFirstVisit(work) ? 1 : +args.runs); run++)
      for (const [app, list] of samples) {
        if (list.at(-1)?.over || list.at(-1)?.error) continue
        list.push(await measure(app, work))
        console.error(work, app.name, JSON.stringify(summarise(list.slice(-1))))
        if (list.at(-1).error) process.exitCode = 1
      }
    results[work] = Object.fromEntries(
      [...samples].map(([app, list]) => [
        app.name,
        { ...summarise(list), ...(args.json && { samples: list.map((s) => summarise([s])) }) },
      ]),
    )
    if (args.json) continue
    console.log(work)
    console.table(results[work])
  }
  const { seed, chars, rate, shape } = args
  if (args.json) console.log(JSON.stringify({ chromium: browser?.version(), seed, chars, rate, shape, results }))
} finally {
  await browser?.close()
  server.close()
  fs.rmSync(dist, { recursive: true })
}
