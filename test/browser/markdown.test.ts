import axe from 'axe-core'
import { expect, test } from 'vitest'
import { servePage } from './site.ts'

const site = servePage('markdown.tsx')
const open = (text, options) => site.open({ query: new URLSearchParams({ text }).toString(), ...options })

const CODE = `\`\`\`ts\n${`const a = "${'wide '.repeat(60)}" // note\n\n`.repeat(20)}\`\`\``
const table = (rows) => `| | b | c |\n|---|--:|---|\n${`| x | 1 | ${'w'.repeat(200)} |\n`.repeat(rows)}`

/** Loads the page again, with requests for one chunk handed to `handle`. */
async function reloadWith(page, chunk, handle) {
  await page.route(`**/${chunk}-*.js`, handle)
  await page.reload()
}

test('wide code and tables scroll inside a narrow page, and pass axe', async () => {
  const text = `# Title\n\n- [x] a\n\n![b](https://x.test/b.png)\n\n${CODE}\n\n${table(2)}\n${table(30)}`
  const page = await open('', { viewport: { width: 360, height: 700 } })
  await page.evaluate((markdown) => show(markdown), text)
  await page.locator('.fo-code-keyword').first().waitFor()
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
  await page.evaluate(axe.source)
  expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([])
})

test('the columns of a long table line up', async () => {
  const page = await open(`| a | b |\n|---|---|\n${'| x | y |\n'.repeat(60)}| a much longer cell than any before | z |`)
  await page.getByRole('cell', { name: 'z' }).waitFor()
  const edges = await page.locator('tr > :last-child').evaluateAll((all) => all.map((c) => c.getBoundingClientRect().x))
  expect([edges.length, new Set(edges).size]).toEqual([62, 1])
})

test('raw markdown never shows while the renderer loads', async () => {
  const page = await open('**a**')
  let held
  await reloadWith(page, 'document', (route) => (held = route))
  await expect.poll(() => held).toBeDefined()
  expect(await page.locator('#root').innerText()).toBe('')
  await held.continue()
  await page.locator('strong').waitFor()
})

test('the words are still shown when the renderer cannot be fetched', async () => {
  const page = await open('**a**')
  await reloadWith(page, 'document', (route) => route.abort())
  await expect.poll(() => page.locator('#root').innerText()).toBe('**a**')
})

test('colouring moves nothing, and code stays when it cannot be fetched', async () => {
  const page = await open('')
  const size = () => page.locator('pre').evaluate((pre) => [pre.scrollWidth, pre.scrollHeight])
  await page.evaluate((code) => show(code, true), CODE)
  const streaming = await size()
  await page.evaluate((code) => show(code, false), CODE)
  await page.locator('.fo-code-keyword').first().waitFor()
  expect(await size()).toEqual(streaming)

  await reloadWith(page, 'highlight', (route) => route.abort())
  await Promise.all([page.waitForEvent('requestfailed'), page.evaluate((code) => show(code), CODE)])
  expect(await size()).toEqual(streaming)
})

test('entities are read by their HTML names', async () => {
  const page = await open('&hearts;&nbsp;&rarr; &#x1F600; &notable; &ltx;')
  expect(await page.locator('p').textContent()).toBe('♥\u00a0→ 😀 &notable; &ltx;')
})
