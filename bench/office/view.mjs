// <OfficeView> in Chromium, while every worker streams 50 tokens a second for five seconds.

import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import * as esbuild from 'esbuild'
import { chromium } from 'playwright-core'
import { launchOptions } from '../chromium.mjs'
import { fixed, median } from './compare.mjs'

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))

const CASES = {
  '20 workers': { workers: 20, openRows: 0 },
  '20 workers, every row open': { workers: 20, openRows: 20 },
  '200 workers': { workers: 200, openRows: 0 },
}

export async function view() {
  const { outputFiles } = await esbuild.build({
    entryPoints: [path('view-page.jsx')],
    absWorkingDir: path('.'),
    alias: {
      frontoffice: path('../../dist/index.js'),
      'frontoffice/styles.css': path('../../dist/styles.css'),
      react: 'react',
      'react-dom': 'react-dom',
    },
    define: { 'process.env.NODE_ENV': '"production"' },
    jsx: 'automatic',
    outdir: 'out',
    bundle: true,
    minify: true,
    write: false,
    logLevel: 'error',
  })
  const browser = await chromium.launch(launchOptions())
  const page = await browser.newPage({ viewport: { width: 1000, height: 1200 } })
  await page.setContent('<!doctype html><body>')
  await page.addScriptTag({ content: outputFiles[0].text })
  await page.addStyleTag({ content: outputFiles[1].text })
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  const cpuMs = async () =>
    1000 * (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value

  const rows = {}
  for (const [label, options] of Object.entries(CASES)) {
    const before = await cpuMs()
    const { frames, shown } = await page.evaluate((given) => window.run(given), options)
    assert.deepEqual(shown, [options.workers + 1, options.openRows])
    const ms = frames.reduce((sum, frame) => sum + frame)
    rows[label] = {
      'main thread busy, %': fixed((100 * ((await cpuMs()) - before)) / ms),
      'frames a second': fixed((1000 * frames.length) / ms),
      'median frame, ms': fixed(median(frames)),
      'longest frame, ms': fixed(Math.max(...frames)),
    }
  }
  await browser.close()
  console.log('<OfficeView> while its workers stream')
  console.table(rows)
}
