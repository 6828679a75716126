// The script that a page really fetches until its first reply is painted, and the round trips until it is readable.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { REPLY_END } from './workload.js'

/** Scripts are held until the page has asked for none for this long, and then sent together: one round trip. */
const QUIET_MS = 400

const REPLY = `Here is **what I found**, with [a link](https://example.com):\n\n- One\n- Two\n\n${REPLY_END}`

export async function fetched(page, folder, url) {
  const files = new Set()
  const held = []
  let askedAt = Date.now()
  await page.route(/(?<!\/vendors)\.js$/, (route) => {
    held.push(route)
    askedAt = Date.now()
  })

  /** Resolves to the round trips that it took for the check to pass. */
  async function serveUntil(check) {
    for (let trips = 0, waits = 0; waits < 100; waits++) {
      do await sleep(QUIET_MS)
      while (Date.now() - askedAt < QUIET_MS)
      if (await check()) return trips
      if (held.length) trips++
      for (const route of held.splice(0)) {
        files.add(path.basename(route.request().url()))
        await route.continue()
      }
    }
    throw new Error('the page never showed it')
  }

  await page.addInitScript((reply) => Object.assign(window, { reply }), REPLY)
  await page.goto(url, { waitUntil: 'commit' })
  const composer = page.locator('textarea:not([aria-hidden]), [contenteditable=true]').first()
  // Until its parser has loaded, frontoffice shows a reply's words from an attribute.
  const isVisible = (text) =>
    page
      .getByText(text)
      .or(page.locator(`[data-text*="${text}"]`))
      .filter({ visible: true })
      .first()
      .isVisible()
  const roundTrips = await serveUntil(async () => {
    const words = await page.evaluate(() => window.firstWords ?? [])
    const shown = await Promise.all([composer.isVisible(), ...words.map(isVisible)])
    return words.length > 0 && shown.every(Boolean)
  })
  await composer.fill('Hello')
  await page.keyboard.press('Enter')
  await serveUntil(async () => !held.length && (await isVisible(REPLY_END)) && page.locator('li').first().isVisible())

  const bytes = [...files].map((file) => gzipSync(fs.readFileSync(path.join(folder, file)), { level: 9 }).length)
  return { kb: bytes.reduce((sum, size) => sum + size, 0) / 1000, files: files.size, roundTrips }
}
