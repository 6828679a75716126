// Measures, in Chromium on IndexedDB, how saving and restoring grow with a conversation.
import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import * as esbuild from 'esbuild'
import { chromium } from 'playwright-core'
import { launchOptions } from '../chromium.mjs'

const here = path.dirname(fileURLToPath(import.meta.url))
const text = (value) => ({ type: 'string', default: value })
const { values: args } = parseArgs({
  options: {
    messages: text('10000'),
    saves: text('128'),
    loads: text('11'),
  },
})
const count = Number(args.messages)

const { outputFiles } = await esbuild.build({
  entryPoints: [path.join(here, 'page.jsx')],
  absWorkingDir: here,
  outdir: '/',
  write: false,
  alias: {
    frontoffice: path.join(here, '../../src/index.ts'),
    'frontoffice/styles.css': path.join(here, '../../src/ui/styles.css'),
    // Aliases resolve from this folder: one React for the page and the kit.
    react: 'react',
    'react-dom': 'react-dom',
  },
  bundle: true,
  minify: true,
  splitting: true,
  format: 'esm',
  jsx: 'automatic',
  logLevel: 'error',
  define: { 'process.env.NODE_ENV': '"production"' },
})
const HTML = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="page.css">
<body style="margin:0"><div id="root" style="height:100vh"></div><script type="module" src="page.js"></script>`
const TYPES = { '': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }
const files = new Map([['/', HTML], ...outputFiles.map((file) => [`/${path.basename(file.path)}`, file.contents])])
const server = http.createServer(({ url }, response) => {
  if (!files.has(url)) return response.writeHead(404).end()
  response.writeHead(200, {
    'content-type': TYPES[path.extname(url)],
    'cache-control': 'max-age=3600',
    // Isolation gives a precise clock.
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  })
  response.end(files.get(url))
})
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const fastest = (values) => Math.min(...values)
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length
const compare = (label, base, measured) =>
  console.log(`${label}: ${base.toFixed(2)} ms against ${measured.toFixed(2)} ms, ${(measured / base).toFixed(2)}x`)

// A profile on disk, since one that is not keeps IndexedDB in memory.
const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'frontoffice-bench-'))
const browser = await chromium.launchPersistentContext(profile, launchOptions())
try {
  const page = await browser.newPage()
  async function inFreshPage(name, ...parameters) {
    await page.goto(`http://127.0.0.1:${server.address().port}/`)
    return page.evaluate(([name, parameters]) => bench[name](...parameters), [name, parameters])
  }

  await inFreshPage('store', count)
  const paints = { props: [], memory: [] }
  for (let run = 0; run < args.loads; run++)
    for (const source of Object.keys(paints)) paints[source].push(await inFreshPage('paint', source, count))
  console.log(`Painting the last of ${count} messages, as initialMessages against restored (goal: at most 3x)`)
  for (const pick of [median, fastest]) compare(`  ${pick.name}`, pick(paints.props), pick(paints.memory))

  const { short, long } = await inFreshPage('save', count, Number(args.saves))
  console.log(`Saving through a bot, after 10 messages against after ${count} (goal: at most 1.2x)`)
  for (const part of ['message', 'turn'])
    for (const average of [median, mean])
      compare(`  ${part}, ${average.name}`, ...[short, long].map((times) => average(times.map((time) => time[part]))))
} finally {
  await browser.close()
  server.close()
  fs.rmSync(profile, { recursive: true })
}
