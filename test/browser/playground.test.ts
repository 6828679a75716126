import { join } from 'node:path'
import axe from 'axe-core'
import express from 'express'
import { build, createServer } from 'vite'
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { examples } from '../../playground/examples/catalogue.ts'
import { configWith } from '../../playground/vite.config.ts'
import { KEY, mockProvider } from '../playground/provider.ts'
import { launchChromium } from '../support/chromium.ts'

const DESKTOP = { viewport: { width: 1440, height: 860 } }
const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true, colorScheme: 'dark' }

const provider = mockProvider()
const config = () => ({ ...configWith(provider.envFile), configFile: false, logLevel: 'error' })
const errors = []
let server
let browser

beforeAll(async () => {
  const outDir = join(provider.folder, 'site')
  vi.stubEnv('NODE_ENV', 'production')
  await build({ ...config(), build: { outDir } })
  vi.unstubAllEnvs()
  await new Promise((resolve) => {
    server = express().use('/some/path', express.static(outDir)).listen(0, '127.0.0.1', resolve)
  })
  browser = await launchChromium()
})
afterEach(async () => {
  for (const context of browser.contexts()) await context.close()
  expect(errors.splice(0)).toEqual([])
})
afterAll(async () => {
  await browser?.close()
  server?.close()
})

async function open(id, device = DESKTOP, site = `http://127.0.0.1:${server.address().port}/some/path/`) {
  const page = await (await browser.newContext({ ...device, reducedMotion: 'reduce' })).newPage()
  page.on('pageerror', (error) => errors.push(error.stack))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  await page.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => errors.push(`Left this machine: ${route.request().url()}`) && route.abort(),
  )
  await page.goto(`${site}#${id}`)
  return page
}

const button = (page, name) => page.getByRole('button', { name, exact: true })
const stage = (page) => page.locator('.stage')
const replies = (page) => page.getByRole('region', { name: 'Demo script' }).getByRole('button')
const settled = (page) => page.locator('.demo-bar[aria-busy=false], [data-waiting]').first().waitFor()
const shows = (page, text) => stage(page).getByText(text).filter({ visible: true }).first().waitFor()

async function reply(page) {
  await replies(page).first().click()
  await settled(page)
}

async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text)
  await page.keyboard.press('Enter')
}

async function expectAccessible(page) {
  await page.evaluate(axe.source)
  const { violations } = await page.evaluate(() => window.axe.run())
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([])
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width)
}

async function sendCardAndPin(page) {
  await button(page, 'Send a sample').click()
  await shows(page, 'What brings you in today?')
  const toggle = page.locator('.fo-panel-toggle:visible')
  if (await toggle.count()) await toggle.click()
  await page.getByLabel('Records PIN').first().fill('8642')
  await page.keyboard.press('Enter')
  expect(await page.getByRole('textbox', { name: 'Member ID' }).inputValue()).toBe('0042-7719-03')
  if (await toggle.count()) await toggle.click()
}

async function chooseModel(page, label, fields = {}) {
  await page.getByRole('button', { name: 'Model:' }).click()
  await page.getByLabel('Provider').selectOption({ label })
  for (const [name, value] of Object.entries(fields)) await page.getByLabel(name, { exact: true }).fill(value)
  await button(page, 'Use it').click()
}

const ENDINGS = {
  booking: 'You’re booked.',
  profile: 'See you on stage!',
  intake: 'You’re checked in.',
  files: 'It’s yours to download.',
  jokes: 'That’s my three.',
  appointments: 'keep flossing',
  receptionist: 'You’re booked.',
  'custom-ui': 'The table is yours.',
  support: 'five years',
  office: '2 comments bring it up',
  'research-bot': '2 comments bring it up',
}

describe.each([
  ['a light desktop', DESKTOP],
  ['a dark phone', PHONE],
])('on %s', (_, device) => {
  it.each(examples.filter(({ demo }) => demo).map(({ id }) => id))('%s clicks through to its end', async (id) => {
    const page = await open(id, device)
    await settled(page)
    if (id === 'intake') await sendCardAndPin(page)
    for (const waiting = page.locator('[data-waiting] button'); ; await settled(page)) {
      if (await waiting.count()) {
        await expectAccessible(page)
        await waiting.first().click()
        await waiting.first().waitFor({ state: 'detached' })
      } else if (await replies(page).count()) await replies(page).first().click()
      else if (await page.getByText('That’s the end.').count()) break
    }
    await shows(page, ENDINGS[id])
    await expectAccessible(page)
  })

  it('memory counts and filters what the other examples saved', async () => {
    const page = await open('office', device)
    await reply(page)
    if (device === PHONE) await button(page, 'Examples').click()
    await expectAccessible(page)
    await page.getByRole('link', { name: 'Memory' }).click()
    const rows = stage(page).getByRole('listitem')
    await expect.poll(() => rows.count()).toBe(5)
    expect(await stage(page).getByRole('definition').first().innerText()).toBe('5')
    await page.getByLabel('Agent type').selectOption('worker')
    await expect.poll(() => rows.count()).toBe(4)
    await page.getByLabel('Offset').fill('3')
    await expect.poll(() => rows.count()).toBe(1)
    await page.getByLabel('From').fill('2999-01-01T00:00')
    await shows(page, 'Nothing here.')
    await expectAccessible(page)
  })

  it('the inspector shows source, requests, events and state, and no private value is in a request', async () => {
    const page = await open('intake', device)
    await sendCardAndPin(page)
    await reply(page)
    if (device === PHONE) await button(page, 'Inspect').click()
    const panel = page.getByRole('tabpanel')
    await page.getByRole('tab', { name: 'Source' }).focus()
    await panel.getByText('Never sent to the model').waitFor()
    await expectAccessible(page)

    await page.keyboard.press('ArrowRight')
    await panel.locator('summary').last().click()
    await expect.poll(() => panel.innerText()).toContain('pin: (private, filled in)')
    expect(await panel.innerText()).not.toMatch(/\b8642\b/)
    expect(await panel.innerText()).toMatch(/Cache hits\s+[1-9]\d%/)
    await expectAccessible(page)

    for (const [name, text] of Object.entries({ Events: 'did-update-state', State: '"insurer": "Example Mutual"' })) {
      await page.getByRole('tab', { name }).click()
      await expect.poll(() => panel.innerText()).toContain(text)
      await expectAccessible(page)
    }
    await page.getByRole('button', { name: 'Model:' }).click()
    await page.getByLabel('Provider').selectOption({ label: 'OpenAI-compatible' })
    await expectAccessible(page)
  })
})

it('a demo goes on by keyboard, and after a reload at a waiting tool', async () => {
  const page = await open('appointments')
  await replies(page).first().press('Enter')
  await button(page, '11:00').waitFor()
  await page.reload()
  await button(page, '11:00').press('Enter')
  await replies(page).first().press('Enter')
  await button(page, 'Deny').press('Enter')
  await shows(page, 'I’ve left the diary as it was.')
})

it.each([
  ['booking', 'Which day suits you?'],
  ['office', '47,700'],
])('Start over takes %s back to its beginning, for good', async (id, text) => {
  const page = await open(id)
  const first = await replies(page).first().innerText()
  await reply(page)
  await shows(page, text)
  await button(page, 'Start over').click()
  await expect.poll(() => replies(page).first().innerText()).toBe(first)
  await page.reload()
  expect(await replies(page).first().innerText()).toBe(first)
  await reply(page)
  await shows(page, text)
})

it('the support widget keeps its threads apart', async () => {
  const page = await open('support')
  await reply(page)
  await button(page, 'Your conversations').click()
  await button(page, 'New conversation').click()
  await say(page, 'my lamp broke')
  await shows(page, 'five years')
  await page.reload()
  await button(page, 'Your conversations').click()
  await expectAccessible(page)
  await button(page, 'How long does shipping take?').first().click()
  await shows(page, 'arrive in two to four')
  expect(await stage(page).locator('.fo-list').innerText()).not.toContain('five years')
})

it('the file transformer converts a file that is opened', async () => {
  const page = await open('files')
  await page
    .getByLabel('Open a file')
    .setInputFiles({ name: 'a.json', mimeType: 'application/json', buffer: Buffer.from('[{"a":"x, y","b":2}]') })
  await say(page, 'csv please')
  expect(decodeURIComponent(await page.getByRole('link', { name: 'Download' }).getAttribute('href'))).toMatch(
    /,a,b\n"x, y",2$/,
  )
})

it('a pasted key reaches its provider, and is neither stored nor handed to the next', async () => {
  const page = await open('jokes')
  await chooseModel(page, 'OpenAI', { 'API key': KEY, Address: 'nowhere' })
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toContain('must be an address')
  await page.getByLabel('Address').fill(provider.url)
  await button(page, 'Use it').click()
  provider.willAnswer('A model’s joke.')
  await say(page, 'Hi')
  await shows(page, 'A model’s joke.')
  expect(provider.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  expect(await replies(page).count()).toBe(0)

  await page.getByRole('button', { name: 'Model:' }).click()
  await page.getByLabel('Provider').selectOption({ label: 'Gemini' })
  expect(await page.getByLabel('API key').inputValue()).toBe('')
  const stored = [
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => ({ ...sessionStorage })),
  ]
  expect(JSON.stringify(stored)).toContain('A model’s joke.')
  expect(JSON.stringify(stored)).not.toContain(KEY)
  await page.reload()
  await button(page, 'Model: Demo script').waitFor()
})

it('the dev server offers the providers of .env, and keeps their keys', async () => {
  const dev = await createServer({
    ...config(),
    cacheDir: join(provider.folder, 'cache'),
    server: { host: '127.0.0.1', port: 0, watch: null },
  })
  onTestFinished(() => dev.close())
  await dev.listen()
  const page = await open('jokes', DESKTOP, dev.resolvedUrls.local[0])
  await chooseModel(page, 'Anthropic (.env)')
  const received = []
  page.on('response', (response) => received.push(response.text().catch(() => '')))
  await page.reload()
  provider.willAnswer('Through the proxy.')
  await say(page, 'Hi')
  await shows(page, 'Through the proxy.')
  expect(provider.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  const all = (await Promise.all(received)).join()
  expect([all.includes('openai,anthropic'), all.includes(KEY)]).toEqual([true, false])
})

it('the first screen offers a real model in one click, with its size, and a way back', async () => {
  const page = await open('booking')
  const asked = []
  await page.route('https://huggingface.co/**', (route) => {
    asked.push(route.request().url())
    // The first download never answers, and the second is no model.
    if (asked.length > 1) route.fulfill({ body: 'Sorry', headers: { 'access-control-allow-origin': '*' } })
  })
  const offer = page.getByRole('button', { name: 'Use a real model 1.1 GB, no key' })
  await offer.click()
  await page.getByRole('progressbar', { name: /Downloading/ }).waitFor()
  await button(page, 'Cancel').click()
  await offer.click()
  await page.getByRole('alert').getByText('is not a GGUF').waitFor()
  await button(page, 'Back to the demo').click()
  await reply(page)
  expect(asked).toEqual(Array(2).fill(expect.stringMatching(/HuggingFaceTB.*\.gguf$/)))
})
