import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { button, cardFile, composer, pdfFile, pick, say, statusIs } from './chat-states.ts'
import { servePage } from './site.ts'

const site = servePage('chat.tsx')
const focused = (page) =>
  page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent)
const saved = (page) => page.waitForFunction(() => bot.store.getState().isSaved)
const sentImages = (page) => page.evaluate(() => bot.store.getState().messages[0].images)

async function layoutsDuring(page, action) {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable')
  const count = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'LayoutCount').value
  const before = await count()
  await action()
  return (await count()) - before
}
const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame))

describe('the composer', () => {
  const height = async (page) => (await composer(page).boundingBox()).height

  it('grows with wrapped text up to a limit, and shrinks when that is sent', async () => {
    const page = await site.open()
    const empty = await height(page)
    await composer(page).fill('Words that wrap. '.repeat(20))
    expect(await height(page)).toBeGreaterThan(empty + 40)
    expect(await composer(page).evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0)
    await composer(page).fill('x'.repeat(5000))
    expect(await height(page)).toBeLessThan(250)
    expect((await composer(page).boundingBox()).width).toBeLessThan(768)
    await composer(page).press('Enter')
    await expect.poll(() => height(page)).toBe(empty)
  })

  it('lays the page out once for a key', async () => {
    const page = await site.open()
    await composer(page).fill('A')
    const layouts = await layoutsDuring(page, async () => {
      for (const key of 'twentykeysinonegroup') {
        await page.keyboard.press(key)
        await nextFrame(page)
      }
    })
    expect(layouts).toBeLessThan(30)
  })
})

describe('the thread', () => {
  const pixelsBelow = (page) => page.$eval('.fo-list', (list) => list.scrollHeight - list.clientHeight - list.scrollTop)

  it('follows a reply, stays put for a reader who scrolled up, and jumps back', async () => {
    const page = await site.open()
    await say(page, 'long')
    await expect.poll(() => pixelsBelow(page)).toBeLessThan(2)
    await page.$eval('.fo-list', (list) => list.scrollTo(0, 500))
    await button(page, 'Jump to latest').waitFor()
    await page.evaluate(() => bot.sendMessage('long'))
    expect(await page.$eval('.fo-list', (list) => list.scrollTop)).toBe(500)
    await button(page, 'Jump to latest').click()
    await expect.poll(() => pixelsBelow(page)).toBeLessThan(2)
  })

  it('lays the page out once for a line that it follows', async () => {
    const page = await site.open({ query: 'history=500' })
    const last = await page.getByText('Line 499').elementHandle()
    const layouts = await layoutsDuring(page, async () => {
      for (let line = 0; line < 20; line++) {
        await last.evaluate((paragraph) => paragraph.append('\nOne more line'))
        await nextFrame(page)
      }
    })
    expect(await pixelsBelow(page)).toBeLessThan(2)
    expect(layouts).toBeLessThan(30)
  })

  it('goes to the end when the person sends', async () => {
    const page = await site.open({ query: 'history=500' })
    await page.getByRole('group', { name: 'Conversation' }).press('Home')
    await page.getByText('Line 0').waitFor()
    await say(page, 'Anything')
    await page.getByText('All done.', { exact: true }).waitFor()
    await expect.poll(() => pixelsBelow(page)).toBeLessThan(2)
  })

  it('comes back from a reload with the draft, and the broken reply to retry', async () => {
    const page = await site.open({ query: 'id=a' })
    await say(page, 'hang', 'running')
    await page.getByText('This is as far as').waitFor()
    await composer(page).fill('Half a thought')
    await saved(page)
    await page.reload()
    await page.getByText('Interrupted', { exact: true }).waitFor()
    expect(await composer(page).inputValue()).toBe('Half a thought')
    await button(page, 'Retry').click()
    await expect.poll(() => page.evaluate(() => adapter.requests.length)).toBe(1)
  })
})

describe('a double click', () => {
  /** As slow as a hand, so that the page has changed under the second click. */
  async function doubleClick(page, target, hasChanged, next) {
    await target.click()
    await hasChanged()
    await next?.hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
  }

  it('approves one call, and not the next that comes under the pointer', async () => {
    const page = await site.open()
    await say(page, 'twice', 'awaiting-approval')
    const approve = button(page, 'Approve')
    await doubleClick(page, approve.first(), () => expect.poll(() => approve.count()).toBe(1), approve)
    await button(page, 'Deny').click()
    await statusIs(page, 'idle')
    const calls = await page.evaluate(() => window.bot.store.getState().messages[1].toolCalls)
    expect(calls.map(({ status }) => status)).toEqual(['done', 'denied'])
  })

  it('selects nothing where a button was, and still selects a word of a reply', async () => {
    const page = await site.open()
    const selected = () => page.evaluate(() => getSelection().toString())
    const reply = page.getByText('Which would suit you?', { exact: true })
    await doubleClick(page, button(page, 'hello'), () => reply.waitFor(), reply)
    expect(await selected()).toBe('')
    await reply.dblclick({ position: { x: 10, y: 10 } })
    expect(await selected()).toBe('Which')
  })
})

describe('the keyboard', () => {
  it('goes from one approval to the next, and then to the composer', async () => {
    const page = await site.open()
    await say(page, 'twice', 'awaiting-approval')
    expect(await focused(page)).toBe('Message')
    await button(page, 'Approve').first().press('Enter')
    await expect.poll(() => focused(page)).toContain('Needs your approval')
    for (const key of ['Tab', 'Tab', 'Tab']) await page.keyboard.press(key)
    expect(await focused(page)).toBe('Deny')
    await page.keyboard.press('Enter')
    await statusIs(page, 'idle')
    expect(await focused(page)).toBe('Message')
  })

  it('carries on at the end of a message that is edited', async () => {
    const page = await site.open()
    await say(page, 'Tea')
    await button(page, 'Edit').press('Enter')
    await page.keyboard.type(' please\n')
    await page.getByText('Tea please').waitFor()
    expect(await focused(page)).toBe('Message')
  })

  it('stays up on a phone when Send is tapped', async () => {
    const page = await site.open({ hasTouch: true, isMobile: true })
    await composer(page).fill('Hello')
    await button(page, 'Send').tap()
    await page.getByText('All done.', { exact: true }).waitFor()
    expect(await focused(page)).toBe('Message')
    expect(await button(page, 'Take a photo').isVisible()).toBe(true)
  })

  it('closes the larger view with Escape, and not the launcher around it', async () => {
    const page = await site.open({ query: 'launcher' })
    await button(page, 'Support').press('Enter')
    await pick(page, await cardFile(page))
    await button(page, 'Enlarge card.png').press('Enter')
    await page.getByRole('dialog', { name: 'card.png' }).waitFor()
    await page.keyboard.press('Escape')
    await expect.poll(() => focused(page)).toBe('Enlarge card.png')
    expect(await composer(page).isVisible()).toBe(true)
  })
})

describe('images', () => {
  const transfer = (page, texts = {}) =>
    page.evaluateHandle(async (entries) => {
      const data = new DataTransfer()
      data.items.add(new File([await (await fetch(drawCard())).blob()], 'card.png', { type: 'image/png' }))
      for (const [type, text] of entries) data.setData(type, text)
      return data
    }, Object.entries(texts))
  const paste = async (page, texts) =>
    composer(page).evaluate(
      (box, clipboardData) =>
        box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true })),
      await transfer(page, texts),
    )

  it('are picked, pasted and dropped, removed, described and sent with no text', async () => {
    const page = await site.open()
    const choosing = page.waitForEvent('filechooser')
    await button(page, 'Attach files').click()
    await (await choosing).setFiles([await cardFile(page, 'front.png'), await cardFile(page, 'back.png')])
    await paste(page)
    const dataTransfer = await transfer(page)
    await page.dispatchEvent('.fo-list', 'dragover', { dataTransfer })
    await page.getByText('Drop files').waitFor()
    await page.dispatchEvent('.fo-list', 'drop', { dataTransfer })
    await button(page, 'Remove back.png').click()
    await page.getByLabel('Description').first().fill('The front')
    await button(page, 'Send').click()
    await page.getByText('All done.', { exact: true }).waitFor()
    expect((await sentImages(page)).map(({ description }) => description)).toEqual(['The front', undefined, undefined])
    expect(await page.getByLabel('Description').count()).toBe(0)
  })

  it('are not taken from text copied in an office app', async () => {
    const page = await site.open()
    const wasLeftToBrowser = await paste(page, { 'text/plain': 'A cell', 'text/html': '<td>A cell</td>' })
    expect(wasLeftToBrowser).toBe(true)
    expect(await page.getByLabel('Description').count()).toBe(0)
  })

  async function sendWhilePreparing(page, file) {
    let release
    const held = new Promise((resolve) => (release = resolve))
    await page.route('**/convert*', (route) => held.then(() => route.continue()))
    await composer(page).fill('Look at this')
    await pick(page, file)
    await page.getByRole('img', { name: 'Preparing' }).waitFor()
    await composer(page).press('Enter')
    await composer(page).press('Enter')
    release()
  }

  it('are waited for by an early Enter, and sent once', async () => {
    const page = await site.open()
    await sendWhilePreparing(page, await cardFile(page))
    await page.getByText('All done.', { exact: true }).waitFor()
    expect(await sentImages(page)).toHaveLength(1)
    expect(await page.evaluate(() => adapter.requests.length)).toBe(1)
  })

  it('hold the message back if they turn out unusable', async () => {
    const page = await site.open()
    await sendWhilePreparing(page, pdfFile)
    await page.getByText(/^letter.pdf: This PDF is damaged/).waitFor()
    expect(await composer(page).inputValue()).toBe('Look at this')
    expect(await page.evaluate(() => adapter.requests.length)).toBe(0)
  })

  it('are limited to 20, and the rest are refused aloud', async () => {
    const page = await site.open()
    await pick(page, Array(22).fill(await cardFile(page)))
    await page.locator('[aria-live]').getByText('can hold 20 files').waitFor()
    expect(await page.getByLabel('Description').count()).toBe(20)
  })
})

describe('the thread list', () => {
  const titles = (page) => page.locator('nav [aria-current]').allTextContents()
  const shown = (page) => page.locator('.fo-bubble').allTextContents()
  async function act(page, verb, title) {
    await button(page, title).hover()
    await button(page, `${verb} ${title}`).click()
  }
  async function openTwo() {
    const page = await site.open({ query: 'threads&id=a' })
    await say(page, 'Tea')
    await button(page, 'New conversation').click()
    await say(page, 'Coffee')
    await expect.poll(() => titles(page)).toEqual(['Coffee', 'Tea'])
    return page
  }

  it('starts, switches and renames', async () => {
    const page = await openTwo()
    await button(page, 'Tea').click()
    await expect.poll(() => shown(page)).toEqual(['Tea'])
    await act(page, 'Rename', 'Tea')
    await page.keyboard.type('Nothing')
    await page.keyboard.press('Escape')
    expect(await focused(page)).toBe('Tea')
    await act(page, 'Rename', 'Tea')
    await page.keyboard.type('Green tea\n')
    await expect.poll(() => focused(page)).toBe('Green tea')
  })

  it('exports, deletes after asking, and imports', async () => {
    const page = await openTwo()
    const downloading = page.waitForEvent('download')
    await act(page, 'Export', 'Coffee')
    const download = await downloading
    await act(page, 'Delete', 'Coffee')
    await button(page, 'Delete').click()
    await expect.poll(() => titles(page)).toEqual(['Tea'])
    await expect.poll(() => shown(page)).toEqual(['Tea'])

    const input = page.locator('.fo-threads input[type=file]')
    await input.setInputFiles(pdfFile)
    await page.getByText(/^This is not a saved conversation/).waitFor()
    const buffer = readFileSync(await download.path())
    await input.setInputFiles({ name: download.suggestedFilename(), mimeType: 'application/json', buffer })
    await expect.poll(() => shown(page)).toEqual(['Coffee'])
  })
})

describe('the code that runs calls', () => {
  async function openWith(handle, query) {
    const page = await site.open({ query })
    await page.route('**/run-calls-*.js', handle)
    await page.reload()
    return page
  }
  const statuses = (page) => page.evaluate(() => bot.store.getState().messages[1].toolCalls.map(({ status }) => status))

  it('is asked for before the first message, and the form shows its values while that is slow', async () => {
    let onAsked
    const asked = new Promise((resolve) => (onAsked = resolve))
    const page = await openWith(onAsked, 'form')
    const held = await asked
    await say(page, 'fill', 'running')
    await page.getByText('Thank you. Which day?').first().waitFor()
    const name = page.getByLabel('Your name', { exact: true })
    await expect.poll(() => name.inputValue()).toBe('Guest')
    await held.continue()
    await statusIs(page, 'idle')
    expect(await statuses(page)).toEqual(['done'])
    expect(await name.inputValue()).toBe('Guest')
  })

  it('lets Stop end the turn while it loads, and then runs nothing', async () => {
    let onAsked
    const asked = new Promise((resolve) => (onAsked = resolve))
    const page = await openWith(onAsked)
    const held = await asked
    await say(page, 'book', 'running')
    await page.waitForFunction(() => bot.store.getState().streaming?.toolCalls)
    await button(page, 'Stop').click()
    await statusIs(page, 'idle')
    await held.continue()
    await say(page, 'Anything')
    await page.getByText('All done.', { exact: true }).waitFor()
    expect(await statuses(page)).toEqual(['cancelled'])
  })

  it('says so if it cannot be fetched, and the call is not run', async () => {
    const page = await openWith((route) => route.abort())
    await say(page, 'book', 'error')
    await page.getByText('Part of the app could not be loaded.').first().waitFor()
    expect(await statuses(page)).toEqual(['cancelled'])
  })
})
