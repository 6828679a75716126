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

test('the bare words, and never raw markdown, show while the renderer loads', async () => {
  const page = await open('**a**')
  let held
  await reloadWith(page, 'document', (route) => (held = route))
  await expect.poll(() => held).toBeDefined()
  expect(await page.locator('#root').innerText()).toBe('')
  const standIn = () =>
    page.locator('.fo-markdown').evaluate((element) => {
      const { content, visibility } = getComputedStyle(element, '::before')
      return [content, visibility]
    })
  expect(await standIn()).toEqual(['"a"', 'visible'])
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

const r = String.raw
const NARROW = { viewport: { width: 360, height: 700 } }

test('the typesetter is fetched at the first formula, and nothing else is, whatever a formula says', async () => {
  const page = await open('It costs $5 or $10.')
  await page.locator('p').waitFor()
  const requested = []
  page.on('request', (request) => requested.push(new URL(request.url()).pathname))
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
  expect(fetched.join()).not.toContain('typeset')
  const text = r`$\frac{a}{b}$ $\includegraphics{/a.png}$ $\style{background:url(/b.png)}{x}$ $\color{url(/c.png)}x$ $\mathscr{L}'$`
  await page.evaluate((markdown) => show(markdown), text)
  await expect.poll(() => page.locator('math').count()).toBe(2)
  const [above, below] = await page
    .locator('mfrac > mi')
    .evaluateAll((all) => all.map((mi) => mi.getBoundingClientRect()))
  expect(above.bottom).toBeLessThanOrEqual(below.top)
  expect(await page.locator('code').count()).toBe(3)
  expect(requested.filter((path) => !/typeset-|favicon/.test(path))).toEqual([])
})

test('a formula shows its source when the typesetter cannot be fetched', async () => {
  const page = await open(r`so \(x^2\)`)
  await reloadWith(page, 'typeset', (route) => route.abort())
  await expect.poll(() => page.locator('#root').innerText()).toBe(r`so \(x^2\)`)
})

test('long formulas, notes and sources fit a narrow page, and pass axe', async () => {
  const sum = Array.from({ length: 30 }, (_, i) => `x_{${i}}`).join(' + ')
  const text = `# Title\n\nSo $${sum}$[^1] and[^abc]\n\n$$\n${sum}\n$$\n\n[^1]: A note.`
  const page = await open('', NARROW)
  await page.evaluate((markdown) => show(markdown, false, [{ id: 'abc', title: 'A source', url: '/a' }]), text)
  // The inline formula wraps, so only the displayed one scrolls.
  await page.getByRole('group', { name: 'Formula' }).waitFor()
  expect(await page.locator('math').count()).toBe(2)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
  await page.evaluate(axe.source)
  expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([])
})

test('five Chinese columns scroll in a narrow page, and do not shrink to a character a line', async () => {
  const page = await open(
    `${'| 产品名称 '.repeat(5)}|\n${'|---'.repeat(5)}|\n${'| 支持七天无理由退货 '.repeat(5)}|`,
    NARROW,
  )
  await page.locator('td').first().waitFor()
  const ems = (cell) => cell.clientWidth / Number.parseFloat(getComputedStyle(cell).fontSize)
  expect(await page.locator('td').last().evaluate(ems)).toBeGreaterThan(8)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
})

test('an Arabic reply starts at the right, even if its first word is Latin', async () => {
  const page = await open('iPhone هو هاتف ذكي\n\n- واحد\n- اثنان')
  await page.locator('li').first().waitFor()
  const starts = await page.locator('p').evaluateAll((all) =>
    all.map((paragraph) => {
      const range = new Range()
      range.selectNodeContents(paragraph)
      return range.getBoundingClientRect().right
    }),
  )
  expect(starts.map((right) => right > 900)).toEqual([true, true, true])
})

test.each([
  ['heeds', '[translate=no]'],
  ['ignores', '.none'],
])('a reply streams to its end under a translator that %s translate="no"', async (_, spared) => {
  const text = r`Some **bold** words[^1] and [a link][r], $x$ too.

## A *title* here

- one \`two\` three

| a | b |
|---|---|
| c **d** e | f |

[r]: https://x.test

Last *words* come`.replaceAll('\\`', '`')
  const page = await open('$x$')
  await page.locator('math').waitFor()
  const [plain, translated] = await page.evaluate(
    ([reply, spared]) => {
      const root = document.getElementById('root')
      // As Chrome does, this swaps each text node for <font> elements.
      function translate() {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
        const nodes = []
        while (walker.nextNode()) nodes.push(walker.currentNode)
        for (const node of nodes.filter(({ parentElement }) => !parentElement.closest(`font, math, ${spared}`)))
          node.replaceWith(Object.assign(document.createElement('font'), { textContent: node.data.toUpperCase() }))
      }
      return [() => {}, translate].map((afterEach) =>
        Array.from({ length: reply.length + 2 }, (_, end) => {
          show(reply.slice(0, end), end <= reply.length)
          afterEach()
          return root.textContent
        }),
      )
    },
    [text, spared],
  )
  expect(translated.map((step) => step.toLowerCase())).toEqual(plain.map((step) => step.toLowerCase()))
  expect(translated.at(-1)).toMatch(/^SOME BOLD WORDS.*LAST WORDS COME$/)
})
