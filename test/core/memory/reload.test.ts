import { defineSkill, inMemory } from 'frontoffice/core'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { callsOf, never, scriptedBot, textsOf } from '../../support/bots.ts'
import { booking, createBrowser, done, fieldsOf, KEY, PHOTO, pass, spyTool, survey, useFakeClock } from './support.ts'

useFakeClock()

const skills = [booking, survey]
const PAY = { calls: [{ name: 'pay' }] }

describe('a reload', () => {
  test('brings back messages, the skill, every form with its drafts, the composer and the done flag, with no events', async () => {
    const browser = createBrowser()
    const { bot } = await browser.load([{ state: { name: 'Ada' }, say: 'How many?' }], { skills, greeting: 'Hello' })
    await done(bot.sendMessage({ text: 'I am Ada', images: [PHOTO] }))
    fieldsOf(bot).guests.onChange('12')
    fieldsOf(bot).guests.commit()
    fieldsOf(bot).note.onChange('by the win')
    await done(bot.setSkill(survey, { state: { stars: 5 } }))
    await done(bot.skill().submit())
    bot.setDraft('One more th')
    await pass()

    const after = browser.open([], { skills, greeting: 'Hello' })
    const listener = vi.fn()
    for (const event of ['did-update-state', 'did-finish', 'did-set-skill', 'did-reply', 'did-fail']) {
      after.bot.on(event, listener)
      for (const skill of skills) after.bot.skill(skill).on(event, listener)
    }
    await done(after.bot.ready)
    await pass()

    expect(after.bot.serialize()).toEqual(bot.serialize())
    expect(textsOf(after.bot)).toEqual(['Hello', 'I am Ada', 'How many?'])
    expect(after.state()).toMatchObject({ skill: 'survey', draft: 'One more th', status: 'idle', isSaved: true })
    expect(after.bot.getIsDone()).toBe(true)
    expect(listener).not.toHaveBeenCalled()
    expect(after.appends).toEqual([])
    await done(after.bot.setSkill(booking))
    expect(fieldsOf(after.bot)).toMatchObject({
      name: { value: 'Ada' },
      guests: { value: '12', error: expect.any(String) },
      note: { value: 'by the win' },
    })
  })

  test('falls back on the first skill if the saved one is no longer listed, and keeps its form', async () => {
    const browser = createBrowser()
    const { bot } = await browser.load([], { skills })
    await done(bot.setSkill(survey, { state: { stars: 4 } }))
    const after = await browser.load(['Hi'], { skills: [booking] })
    await done(after.bot.sendMessage('Hello'))
    expect(after.adapter.requests[0].system).toContain('to book a table')
    expect((await browser.load([], { skills })).bot.skill(survey).getState()).toEqual({ stars: 4 })
  })

  test('keeps an approval waiting, and runs the tool once when it is given', async () => {
    const browser = createBrowser()
    const { run, tools } = spyTool({ needsApproval: true })
    const before = await browser.load([PAY], { tools })
    before.bot.sendMessage('Pay')
    await pass()
    before.crash()

    const after = await browser.load(['Paid up'], { tools })
    expect(after.state()).toMatchObject({ status: 'awaiting-approval', error: undefined })
    await done(after.bot.approve(after.bot.getApprovals()[0].callId))
    await pass()
    expect(run).toHaveBeenCalledOnce()
    expect(textsOf(after.bot).at(-1)).toBe('Paid up')
  })

  test('keeps the denial of a resumable call, even before the next timed save', async () => {
    const browser = createBrowser()
    const { tools } = spyTool({ needsApproval: true, resumable: true })
    const tab = await browser.load([{ calls: [1, 2].map((bill) => ({ name: 'pay', input: { bill } })) }], { tools })
    void tab.bot.sendMessage('Pay both')
    await pass(20)
    await tab.bot.deny(tab.bot.getApprovals()[0].callId)
    await pass(20)
    tab.crash()

    const after = await browser.load([], { tools })
    expect(callsOf(after.bot).map(({ status }) => status)).toEqual(['denied', 'awaiting-approval'])
  })

  test('asks again for an approval that was saved, but that no page had begun to act on', async () => {
    const browser = createBrowser()
    const { run, tools } = spyTool({ needsApproval: true })
    const first = await browser.load([PAY], { tools })
    first.bot.sendMessage('Pay')
    await pass()
    await done(first.bot.close())
    const { info, head } = await browser.memory.load(KEY)
    const decided = { ...head, decisions: { call_1: { approved: true } } }
    await browser.memory.append(KEY, info.revision, { info, head: decided, from: 2, messages: [], images: {} })

    const { bot } = await browser.load(['Paid up'], { tools })
    expect(await done(bot.approve('call_1'))).toBe(true)
    await pass()
    expect(run).toHaveBeenCalledOnce()
  })

  test('in the middle of a reply keeps the question, the partial answer and the queue, for a retry', async () => {
    const browser = createBrowser()
    const before = await browser.load([{ text: 'Once upon', until: never }])
    before.bot.sendMessage('A story')
    await pass()
    before.bot.sendMessage('A short one')
    await pass()
    before.crash()

    const after = await browser.load(['The end', 'Done'])
    await pass(20_000)
    expect(after.adapter.requests).toEqual([])
    expect(after.state()).toMatchObject({
      messages: [{ text: 'A story' }, { text: 'Once upon', ending: 'interrupted' }],
      queued: [{ text: 'A short one' }],
      error: { code: 'interrupted' },
    })
    await done(after.bot.retry())
    expect(textsOf(after.bot)).toEqual(['A story', 'The end', 'A short one', 'Done'])
  })

  test('shows a tool that was running as unknown, and asks before it runs again', async () => {
    const browser = createBrowser()
    const { run, tools } = spyTool({}, () => never)
    const before = await browser.load([PAY], { tools })
    before.bot.sendMessage('Pay')
    await pass(10)
    before.crash()

    const after = await browser.load([{ calls: [{ name: 'pay', id: 'again' }] }], { tools })
    expect(callsOf(after.bot)).toMatchObject([{ status: 'unknown' }])
    after.bot.retry()
    await pass()
    expect(after.bot.getApprovals()).toMatchObject([{ callId: 'again', awaits: 'repeat' }])
    expect(run).toHaveBeenCalledOnce()
  })

  test('under a changed schema keeps the values that fit, and the rest as drafts to correct', async () => {
    const browser = createBrowser()
    const { bot } = await browser.load([], { skill: booking })
    await done(bot.skill().updateState({ name: 'Ada', guests: 6, note: 'soon' }))
    await done(bot.close())
    const stateSchema = z.object({ name: z.string(), guests: z.number().max(4), note: z.number(), day: z.string() })
    const skill = defineSkill({ name: 'booking', yourJobIfYouChooseToAcceptItIs: 'to book', stateSchema })

    const after = await browser.load([], { skill })
    expect(after.bot.skill().getState()).toEqual({ name: 'Ada' })
    expect(fieldsOf(after.bot)).toMatchObject({
      guests: { value: 6, error: expect.any(String) },
      note: { value: 'soon', error: expect.any(String) },
    })
  })
})

describe('writing', () => {
  test('never happens for a bot that is only opened, stopped and closed', async () => {
    const tab = await createBrowser().load([], { skills, greeting: 'Hello' })
    tab.bot.stop()
    tab.bot.setDraft('')
    await pass()
    await done(tab.bot.close())
    expect(tab.appends).toEqual([])
    expect(tab.state().isSaved).toBe(true)
  })

  test('saves a message before its request leaves, and the reply before sendMessage resolves', async () => {
    const browser = createBrowser()
    const savedTexts = async () => (await browser.memory.load(KEY)).messages.map(({ text }) => text)
    const tab = browser.open(async () => `Saw ${await savedTexts()}`)
    tab.intercept = (_, call) => new Promise((resolve) => setTimeout(resolve, 400)).then(call)
    expect(await done(tab.bot.sendMessage('Hello').then(savedTexts))).toEqual(['Hello', 'Saw Hello'])
  })

  test('keeps a message in the queue until it is saved', async () => {
    const tab = await createBrowser().load([{ text: 'One', delayMs: 1000 }, 'Two'])
    tab.bot.sendMessage('First')
    await pass(900)
    tab.intercept = (_, call) => new Promise((resolve) => setTimeout(resolve, 2000)).then(call)
    const answer = tab.bot.sendMessage('Second')
    await pass(1000)
    expect(tab.state()).toMatchObject({ messages: [{}, { text: 'One' }], queued: [{ text: 'Second' }] })
    expect(await done(answer)).toBe('Two')
  })

  test('sends no old message to the store again, and a follower reads none again', async () => {
    const browser = createBrowser()
    const initialMessages = Array.from({ length: 500 }, (_, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      text: 'Old',
    }))
    const [writer, follower] = [await browser.load(undefined, { initialMessages }), await browser.load()]
    await done(writer.bot.sendMessage('First'))
    await pass()
    writer.appends.length = 0
    const load = vi.spyOn(browser.memory, 'load')
    await done(writer.bot.sendMessage('Second'))
    await done(follower.bot.sendMessage('Third'))
    expect([...writer.appends, ...follower.appends].flatMap(({ messages }) => messages)).toHaveLength(4)
    expect(Math.min(...load.mock.calls.map(([, from]) => from))).toBeGreaterThan(500)
  })

  test('stores an image once, apart from its message, and removes it with the message', async () => {
    const browser = createBrowser()
    const { tools } = spyTool({}, () => PHOTO)
    const { bot, appends } = await browser.load([PAY, 'Here', 'Again'], { tools })
    await done(bot.sendMessage({ text: 'Look', images: [PHOTO] }))
    const ids = appends.flatMap(({ images }) => Object.keys(images))
    const { base64 } = bot.store.getState().messages[0].images[0]
    expect(ids).toHaveLength(2)
    expect(JSON.stringify(await browser.memory.load(KEY))).not.toContain(base64)
    expect((await browser.load([], { tools })).bot.serialize()).toEqual(bot.serialize())

    await done(bot.regenerate())
    expect(await browser.memory.loadImages(KEY, ids)).toEqual({ [ids[0]]: base64 })
    bot.clearMessageHistory()
    await pass()
    expect(await browser.memory.loadImages(KEY, ids)).toEqual({})
  })
})

describe('a field that must not persist', () => {
  const secret = z.string().meta({ private: true, persist: false })
  const stateSchema = z.object({
    pin: secret.refine((pin) => pin !== 'SECRET-bad', { error: ({ input }) => `${input} will not do` }),
    cards: z.array(z.object({ label: z.string(), code: secret.optional() })),
    name: z.string(),
  })
  const skill = defineSkill({ name: 'vault', yourJobIfYouChooseToAcceptItIs: 'to keep a secret', stateSchema })

  test('is in no stored byte, as a value, a draft, an undo step, a cell or a complaint', async () => {
    const browser = createBrowser()
    const script = [{ state: { name: 'Ada', cards: [{ label: 'Visa' }, { label: 'Amex' }] }, finish: true }, 'Check it']
    const { bot, appends } = await browser.load(script, { skill })
    await done(bot.skill().updateState({ pin: 'SECRET-1', cards: [{ label: 'Visa', code: 'SECRET-2' }] }))
    await done(bot.skill().updateState({ pin: 'SECRET-3' }))
    fieldsOf(bot).pin.onChange('SECRET-bad')
    await pass()
    await done(bot.sendMessage('Finish'))

    expect(fieldsOf(bot).pin.error).toContain('SECRET-bad')
    expect(JSON.stringify([appends, bot.serialize(), bot.skill().serialize()])).not.toContain('SECRET')
    expect((await browser.load([], { skill })).bot.skill().getState()).toEqual({
      name: 'Ada',
      cards: [{ label: 'Visa' }, { label: 'Amex' }],
    })
  })

  test('stays in its tab while another saves, and does not undo that tab’s edit of its list', async () => {
    const browser = createBrowser()
    const [left, right] = [await browser.load([], { skill }), await browser.load([], { skill })]
    const cards = [{ label: 'Visa', code: '123' }]
    await done(left.bot.skill().updateState({ pin: '42', cards }))
    await done(right.bot.skill().updateState({ name: 'Ada' }))
    await pass()
    expect(left.bot.skill().getState()).toEqual({ pin: '42', cards, name: 'Ada' })
    await done(right.bot.skill().updateState({ cards: [{ label: 'Amex' }] }))
    await pass()
    expect(left.bot.skill().getState()).toEqual({ pin: '42', cards: [{ label: 'Amex' }], name: 'Ada' })
  })
})

test('scopes never see each other', async () => {
  const browser = createBrowser()
  const [ada, bob] = [await browser.load(undefined, { scope: 'ada' }), await browser.load(undefined, { scope: 'bob' })]
  await done(ada.bot.sendMessage('Mine'))
  await browser.memory.purge('bob')
  await pass()
  expect(textsOf(bob.bot)).toEqual([])
  expect(textsOf((await browser.load([], { scope: 'ada' })).bot)).toEqual(['Mine', 'Noted.'])
})

describe('once the ttl has passed', () => {
  async function expired() {
    const browser = createBrowser({ memory: inMemory({ ttl: 10_000 }) })
    const { bot } = await browser.load(undefined, { skill: booking })
    await done(bot.skill().updateState({ name: 'Ada' }))
    await done(bot.sendMessage('Old'))
    await pass(11_000)
    return { bot, reload: async () => (await browser.load([], { skill: booking })).bot }
  }

  test('a reload finds nothing', async () => {
    expect(textsOf(await (await expired()).reload())).toEqual([])
  })

  test('a message from a page that stayed open starts a new conversation', async () => {
    const { bot, reload } = await expired()
    expect(await done(bot.sendMessage('New'))).toBe('Noted.')
    const after = await reload()
    expect([textsOf(after), after.skill().getState()]).toEqual([['New', 'Noted.'], {}])
  })

  test('so does an edit, without the expired values', async () => {
    const { bot, reload } = await expired()
    bot.setDraft('Typing')
    await done(bot.skill().updateState({ guests: 2 }))
    const after = await reload()
    expect([textsOf(after), after.skill().getState(), after.store.getState().draft]).toEqual([
      [],
      { guests: 2 },
      'Typing',
    ])
  })
})

test('a tab that is hidden saves at once, without waiting for the timer', async () => {
  vi.stubGlobal('document', new EventTarget())
  onTestFinished(vi.unstubAllGlobals)
  const memory = inMemory()
  const { bot } = scriptedBot([], { memory, id: KEY.id })
  const saved = async () => JSON.stringify(await pass(10).then(() => memory.load(KEY)))
  await done(bot.ready)
  bot.setDraft('One')
  await saved()
  bot.setDraft('One more')
  expect(await saved()).not.toContain('One more')
  document.dispatchEvent(new Event('visibilitychange'))
  expect(await saved()).toContain('One more')
})
