export const composer = (page) => page.getByRole('textbox', { name: 'Message' })
export const button = (page, name) => page.getByRole('button', { name, exact: true })
export const statusIs = (page, status) => page.waitForFunction((it) => bot.store.getState().status === it, status)

export async function say(page, text, status = 'idle') {
  await composer(page).fill(text)
  await composer(page).press('Enter')
  await page.waitForFunction(() => !bot.store.getState().draft)
  await statusIs(page, status)
}

export const cardFile = async (page, name = 'card.png') => ({
  name,
  mimeType: 'image/png',
  buffer: Buffer.from((await page.evaluate(() => drawCard())).split(',')[1], 'base64'),
})
export const pdfFile = { name: 'letter.pdf', mimeType: 'application/pdf', buffer: Buffer.from('%PDF-1.7') }
export const pick = (page, files) => page.locator('input[type=file][multiple]').setInputFiles(files)

/** Walks through every look that the chat has, calling `look` at each stop. */
export const TOURS = {
  async 'a conversation'(open, look) {
    const page = await open('')
    await page.getByText('How can I help?').waitFor()
    await look(page, 'empty')
    await say(page, 'hello')
    await page.getByText('Reasoning').click()
    await look(page, 'reply')
    await button(page, 'Edit').click()
    await look(page, 'editing')
    await button(page, 'Cancel').click()
    await say(page, 'tools')
    await page.getByText('Check weather').click()
    await look(page, 'tools')
    await say(page, 'book', 'awaiting-approval')
    await look(page, 'approval')
    await button(page, 'Approve').click()
    await statusIs(page, 'idle')
    await button(page, 'Regenerate').click()
    await page.getByText('may have run already').first().waitFor()
    await look(page, 'repeat')
  },
  async trouble(open, look) {
    const page = await open('id=a&full')
    await say(page, 'fail', 'error')
    await look(page, 'error')
    await say(page, 'silence', 'running')
    await say(page, 'And one more thing', 'running')
    await page.getByText('Queued').waitFor()
    await composer(page).fill('Typing on and on, for longer than the line is wide on a phone')
    await look(page, 'queued')
    await button(page, 'Stop').click()
    await look(page, 'unsent')
  },
  async 'a reload'(open, look) {
    const page = await open('id=a&history=40')
    await say(page, 'search', 'running')
    await page.getByText('Running').waitFor()
    await look(page, 'running')
    await page.waitForFunction(() => bot.store.getState().isSaved)
    await page.reload()
    await page.getByText('Outcome unknown').waitFor()
    await look(page, 'unknown')
    await page.getByRole('group', { name: 'Conversation' }).press('Home')
    await button(page, 'Jump to latest').waitFor()
    await look(page, 'scrolled')
  },
  async images(open, look) {
    const page = await open('')
    await pick(page, [await cardFile(page), await cardFile(page, 'back.png'), pdfFile])
    await button(page, 'Enlarge back.png').waitFor()
    await page.getByText('letter.pdf').first().waitFor()
    await page.getByLabel('Description').first().fill('My member card')
    await look(page, 'attached')
    await say(page, 'Here they are')
    await look(page, 'sent')
    await button(page, 'Enlarge My member card').click()
    await look(page, 'enlarged')
  },
  async 'the form'(open, look) {
    const page = await open('form')
    await say(page, 'fill')
    await look(page, 'form')
    const toggle = page.getByRole('button', { name: 'Details' })
    if (!(await toggle.isVisible())) return
    await toggle.click()
    await look(page, 'form-open')
  },
  async 'the launcher'(open, look) {
    const page = await open('launcher&form')
    await look(page, 'launcher')
    await button(page, 'Support').click()
    await say(page, 'hello')
    await look(page, 'launched')
  },
  async 'the thread list'(open, look) {
    const page = await open('threads&id=a', { viewport: { width: 1000, height: 700 } })
    await say(page, 'A first question, with a title too long for its row')
    await button(page, 'New conversation').click()
    await say(page, 'hello')
    await page.getByRole('navigation').getByText('hello').hover()
    await look(page, 'threads')
    await button(page, 'Delete hello').click()
    await look(page, 'deleting')
  },
}
