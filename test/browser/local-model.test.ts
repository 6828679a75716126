// FRONTOFFICE_GGUF names a real model. `node bench/model/run.mjs --size 135M --gguf` makes one, and prints its path.
import { createReadStream, statSync } from 'node:fs'
import { beforeEach, describe, expect, test } from 'vitest'
import { servePage } from './site.ts'

const GGUF = process.env.FRONTOFFICE_GGUF
const downloads = { begun: 0, dropped: 0 }

const ROUTES = {
  '/real.gguf'(response) {
    response.setHeader('content-length', statSync(GGUF).size)
    createReadStream(GGUF).pipe(response)
  },
  '/endless.gguf'(response) {
    response.setHeader('content-length', 40e6)
    response.write('GGUF')
    const timer = setInterval(() => response.write(Buffer.alloc(100_000)), 100)
    response.on('close', () => clearInterval(timer))
  },
  '/large.gguf': (response) => response.end(Buffer.concat([Buffer.from('GGUF'), Buffer.alloc(20e6)])),
  '/broken.gguf': (response) =>
    response.writeHead(200, { 'content-length': 1e6 }).write('GGUF', () => response.destroy()),
  '/page.gguf': (response) => response.end('<!doctype html>'),
  '/missing.gguf': (response) => response.writeHead(404).end(),
}

const models = {
  name: 'models',
  configurePreviewServer: ({ middlewares }) =>
    void middlewares.use(({ url }, response, next) => {
      if (!ROUTES[url]) return next()
      downloads.begun++
      response.on('close', () => response.writableFinished || downloads.dropped++)
      ROUTES[url](response)
    }),
}
const site = servePage('local-model.tsx', { plugins: [models] })
beforeEach(() => void Object.assign(downloads, { begun: 0, dropped: 0 }))

async function send(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text)
  await page.keyboard.press('Enter')
}
const failureOf = (page) => page.evaluate(() => adapter.load().catch(({ code, message }) => ({ code, message })))
const kept = (page) => page.evaluate(async () => (await (await caches.open('frontoffice-models')).keys()).length)

test('the chat shows the download, and Stop cancels it and keeps nothing', async () => {
  const page = await site.open({ query: 'model=/endless.gguf' })
  expect(downloads.begun).toBe(0)
  await send(page, 'Hello')
  await page.getByRole('progressbar', { name: /Downloading the model: [1-9]\d* of 40 MB/ }).waitFor()
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect.poll(() => downloads).toEqual({ begun: 1, dropped: 1 })
  expect([await page.getByRole('progressbar').count(), await kept(page)]).toEqual([0, 0])
  await page.getByRole('button', { name: 'Retry' }).click()
  await expect.poll(() => downloads.begun).toBe(2)
})

test.each([
  ['page', 'unknown-model', 'is not a GGUF'],
  ['missing', 'unknown-model', 'answered 404'],
  ['broken', 'network', 'Check your connection'],
])('%s.gguf fails with its cause, and keeps nothing', async (name, code, words) => {
  const page = await site.open({ query: `model=/${name}.gguf` })
  expect(await failureOf(page)).toEqual({ code, message: expect.stringContaining(words) })
  expect(await kept(page)).toBe(0)
})

test('no network and no space each say so', async () => {
  const page = await site.open({ query: 'model=/large.gguf' })
  await page.context().setOffline(true)
  expect((await failureOf(page)).code).toBe('network')
  await page.context().setOffline(false)
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 5e6 })
  expect(await failureOf(page)).toEqual({ code: 'storage-full', message: expect.stringContaining('not enough space') })
})

test('a file that is no model, or only begins like one, is refused', async () => {
  const page = await site.open({ query: 'model=/real.gguf' })
  const load = (content) =>
    page.evaluate(
      (text) =>
        localModel({ model: new File([text], 'notes.txt') })
          .load()
          .catch(({ message }) => message),
      content,
    )
  expect(await load('Dear diary')).toContain('notes.txt is not a GGUF')
  expect(await load(`GGUF${' '.repeat(1000)}`)).toContain('could not be started')
})

test('a wrong address for the WebAssembly is named, and does not hang', async () => {
  const page = await site.open({ query: 'model=/real.gguf' })
  const failure = await page.evaluate(() =>
    localModel({ model: new File(['GGUF'], 'a.gguf'), wasmUrl: '/nowhere.wasm' })
      .load()
      .catch(({ message }) => message),
  )
  expect(failure).toContain('/nowhere.wasm is not wllama.wasm')
})

describe.runIf(GGUF)('on a real model', () => {
  test('a form is filled and finished, with no request to anyone else, and a reload downloads nothing', async () => {
    const page = await site.open({ query: 'model=/real.gguf&form' })
    const hosts = new Set()
    page.context().on('request', (request) => hosts.add(new URL(request.url()).origin))
    await send(page, 'three boxes for a fragile vase')
    await page.getByRole('progressbar', { name: 'Reading…' }).waitFor({ timeout: 60_000 })
    await page
      .getByText(/Boxes: 3/)
      .first()
      .waitFor({ timeout: 90_000 })
    await send(page, 'The town is Leeds')
    await page.getByRole('listitem').getByText('Town: Leeds').waitFor({ timeout: 60_000 })
    await send(page, 'Yes')
    await expect.poll(() => page.evaluate(() => window.order)).toEqual({ town: 'Leeds', boxes: 3 })
    expect([...hosts]).toEqual([new URL(page.url()).origin])

    await page.reload()
    await page.evaluate(() => adapter.load())
    expect(downloads.begun).toBe(1)
    await page.evaluate(() => adapter.deleteDownload())
    expect(await kept(page)).toBe(0)
  })

  test('it writes text, keeps to a schema, takes requests in turn, and goes on after a stop or too long a request', async () => {
    const page = await site.open({ query: 'model=/real.gguf' })
    const outcomes = await page.evaluate(async () => {
      async function ask(text, extra, signal = new AbortController().signal) {
        let reply = ''
        const request = { system: '', tools: [], temperature: 0, messages: [{ role: 'user', text }], ...extra }
        for await (const event of adapter.stream(request, { signal })) reply += event.text ?? ''
        return reply
      }
      await adapter.load()
      const responseSchema = {
        type: 'object',
        properties: { colour: { enum: ['teal'] } },
        required: ['colour'],
        additionalProperties: false,
      }
      const asked = [
        ask('Count to a hundred.', {}, AbortSignal.timeout(100)),
        ask('word '.repeat(2000)),
        ask('What is the capital of France?'),
        ask('Name a colour.', { responseSchema }),
      ]
      return Promise.all(
        asked.map((reply) => reply.catch((error) => (error.name === 'AgentError' ? error.code : error.name))),
      )
    })
    expect(outcomes.slice(0, 3)).toEqual(['TimeoutError', 'context-too-long', expect.stringContaining('Paris')])
    expect(JSON.parse(outcomes[3])).toEqual({ colour: 'teal' })
  })
})
