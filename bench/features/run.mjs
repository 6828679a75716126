// CPU for each feature through each interface, at one size and at ten times that: Node's process, or Chromium's main
// thread. An argument picks the rows whose feature includes it.
import { chromium } from 'playwright-core'
import { launchOptions } from '../chromium.mjs'
import { compare, fixed } from '../office/compare.mjs'
import { bundlePage } from '../page.mjs'
import { FILES } from './files.mjs'
import { nodeCases } from './node-cases.mjs'

const ROUNDS = 3

function processCpuMs() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

async function printRows(cases, cpuMs) {
  for (const { feature, via, size, unit, prepare } of cases) {
    if (!feature.includes(process.argv[2] ?? '')) continue
    const { usual, large } = await compare({ usual: size, large: size * 10 }, ROUNDS, async (count) => {
      const work = await prepare(count)
      const before = await cpuMs()
      await work()
      return (await cpuMs()) - before
    })
    console.log(`| ${feature} | ${via} | ${size.toLocaleString('en')} ${unit} | ${fixed(usual)} | ${fixed(large)} |`)
  }
}

console.log('| Feature | Interface | Size | ms | ms at ten times the size |\n| --- | --- | --- | --- | --- |')
await printRows(nodeCases, processCpuMs)

const openPage = await bundlePage('features/page.jsx')
const browser = await chromium.launch(launchOptions())
const { page, cpuMs } = await openPage(browser)
await page.exposeFunction('fileOf', async (kind, pages) => {
  const file = await FILES[kind](pages)
  return { name: file.name, base64: Buffer.from(await file.arrayBuffer()).toString('base64') }
})
const pageCases = (await page.evaluate(() => window.cases)).map((row, index) => ({
  ...row,
  async prepare(size) {
    await page.evaluate(([index, size]) => window.prepare(index, size), [index, size])
    return () => page.evaluate(() => window.work())
  },
}))
await printRows(pageCases, cpuMs)
await browser.close()
