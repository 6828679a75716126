import { expect, test } from 'vitest'
import { servePage } from './site.ts'

const site = servePage('indexed-db.ts', { browserArgs: ['--host-resolver-rules=MAP plain.test 127.0.0.1'] })

test.each([
  ['a secure page', '127.0.0.1', true],
  ['a plain-http page', 'plain.test', false],
])('keeps the contract on %s', async (_, host, hasPresence) => {
  const page = await site.open({ host })
  await page.evaluate(async () => {
    for (const { run } of memoryContract(indexedDbMemory)) await run()
  })
  expect(await page.evaluate(() => Boolean(memory.presence))).toBe(hasPresence)
})

test('two tabs that race to append lose nothing, hear each other, and find it all after a reload', async () => {
  const first = await site.open()
  const tabs = [first, await site.open({ beside: first })]
  const listen = () => {
    window.heard = []
    memory.subscribe('default', (notice) => heard.push(notice))
  }
  const write = async (tab) => {
    for (let n = 0; n < 50; ) {
      const stored = await memory.load(key)
      const change = changeOf({ from: stored?.messages.length ?? 0, messages: [`${tab}.${n}`] })
      if (await memory.append(key, stored?.info.revision, change)) n++
    }
  }
  for (const tab of tabs) await tab.evaluate(listen)
  await Promise.all(tabs.map((tab, index) => tab.evaluate(write, index)))
  for (const tab of tabs) await expect.poll(() => tab.evaluate(() => heard.length)).toBe(100)
  await first.reload()
  expect(new Set(await first.evaluate(async () => (await memory.load(key)).messages)).size).toBe(100)
})

test.each([
  ['lets go', (holder) => holder.evaluate(() => release())],
  ['is closed', (holder) => holder.close()],
])('presence tells a tab when the holder %s', async (_, leave) => {
  const holder = await site.open()
  const watcher = await site.open({ beside: holder })
  await holder.evaluate(async () => {
    window.release = await memory.presence.hold('turn')
  })
  await watcher.evaluate(async () => {
    memory.presence.released('turn').then(() => Object.assign(window, { isFree: true }))
    await memory.presence.released('another turn')
  })
  expect(await watcher.evaluate(() => window.isFree)).toBeUndefined()
  await leave(holder)
  await expect.poll(() => watcher.evaluate(() => window.isFree)).toBe(true)
})

async function storageCommand(page, command, options) {
  const devtools = await page.context().newCDPSession(page)
  await devtools.send(`Storage.${command}`, { origin: new URL(page.url()).origin, ...options })
}

test('a full disk is storage-full, and keeps what was saved', async () => {
  const page = await site.open()
  await storageCommand(page, 'overrideQuotaForOrigin', { quotaSize: 200_000 })
  const outcome = await page.evaluate(async () => {
    const first = changeOf({ messages: ['kept'] })
    await memory.append(key, undefined, first)
    const noise = Array.from({ length: 40 }, () =>
      btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(30_000)))),
    )
    const large = changeOf({ messages: ['lost'], images: { photo: noise.join('') } })
    const code = await memory.append(key, first.info.revision, large).catch((error) => error.code)
    return [code, (await memory.load(key)).messages]
  })
  expect(outcome).toEqual(['storage-full', ['kept']])
})

test("saves again after the site's data was cleared under it", async () => {
  const page = await site.open()
  const create = () => memory.append(key, undefined, changeOf())
  expect(await page.evaluate(create)).toBe(true)
  await storageCommand(page, 'clearDataForOrigin', { storageTypes: 'indexeddb' })
  await expect.poll(() => page.evaluate(create)).toBe(true)
})
