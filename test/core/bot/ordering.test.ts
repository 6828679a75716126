import { AgentError, defineSkill, inMemory } from 'frontoffice/core'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { calling, scriptedBot, textsOf, toolThat } from '../../support/bots.ts'

const offline = () => new AgentError('network', 'Offline')
const booking = defineSkill({ name: 'booking', yourJobIfYouChooseToAcceptItIs: 'to book' })

describe('while a bot is still loading', () => {
  async function reopened(script) {
    const place = { id: 'chat', memory: inMemory() }
    const { bot } = scriptedBot(['Old answer'], place)
    await bot.sendMessage('Old question')
    await bot.close()
    return scriptedBot(script, place).bot
  }

  it('a message sent after clearing the history is not cleared with it', async () => {
    const bot = await reopened(['New answer'])
    bot.clearMessageHistory()
    expect(await bot.sendMessage('New question')).toBe('New answer')
    expect(textsOf(bot)).toEqual(['New question', 'New answer'])
  })

  it('a message sent before clearing the history is', async () => {
    const bot = await reopened([])
    const sent = bot.sendMessage('New question')
    bot.clearMessageHistory()
    expect([await sent, textsOf(bot)]).toEqual(['', []])
  })

  it('a message or a retry follows the snapshot that was restored before it', async () => {
    const snapshot = scriptedBot([], { initialMessages: [{ role: 'user', text: 'Restored' }] }).bot.serialize()
    const [sending, retrying] = [await reopened(['Answer']), await reopened(['Answer'])]
    sending.unserialize(snapshot)
    await sending.sendMessage('More')
    retrying.unserialize(snapshot)
    await retrying.retry()
    expect(textsOf(sending)).toEqual(['Restored', 'More', 'Answer'])
    expect(textsOf(retrying)).toEqual(['Restored', 'Answer'])
  })
})

describe('a skill that failed to speak first', () => {
  it('speaks on retry, however many it takes, and then no more', async () => {
    const { bot, requests } = scriptedBot([offline(), offline(), 'When suits you?'], { greeting: 'Hello' })
    await bot.setSkill(booking, { respond: true })
    await expect(bot.retry()).rejects.toMatchObject({ code: 'network' })
    expect(await bot.retry()).toBe('When suits you?')
    await bot.retry()
    expect(requests).toHaveLength(3)
  })

  it('just answers if the person speaks first', async () => {
    const { bot } = scriptedBot([offline(), 'Monday it is'])
    await bot.setSkill(booking, { respond: true })
    await bot.sendMessage('Monday')
    await bot.retry()
    expect(textsOf(bot)).toEqual(['Monday', 'Monday it is'])
  })
})

it('a model may have nothing to add to its tools’ results, on a retry too', async () => {
  const { bot } = scriptedBot([{ text: 'Saving', ...calling('save') }, offline(), ''], {
    tools: { save: toolThat(() => 'Saved') },
  })
  await expect(bot.sendMessage('Go')).rejects.toMatchObject({ code: 'network' })
  expect(await bot.retry()).toBe('Saving')
})

it('a message sent by whoever hears of the Stop that clears the history begins the new one', async () => {
  const { bot } = scriptedBot(['Fresh answer'])
  void bot.sendMessage('Old question')
  const answered = new Promise((resolve) => {
    const unsubscribe = bot.store.subscribe(({ status }) => {
      if (status !== 'idle') return
      unsubscribe()
      resolve(bot.sendMessage('Fresh question'))
    })
  })
  bot.clearMessageHistory()
  await answered
  expect(textsOf(bot)).toEqual(['Fresh question', 'Fresh answer'])
})

it('a subscriber to the store that throws is logged, and fails nothing', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => logged.mockRestore())
  const { bot, state } = scriptedBot(['Hello'])
  bot.store.subscribe(({ streaming }) => streaming.text)
  expect([await bot.sendMessage('Hi'), state().status]).toEqual(['Hello', 'idle'])
  expect(logged).toHaveBeenCalledWith(expect.any(TypeError))
})

it('a snapshot of a failed turn keeps the reason', async () => {
  const { bot, state } = scriptedBot([offline()])
  await bot.sendMessage('Go').catch(() => {})
  bot.unserialize(bot.serialize())
  expect(state().error.code).toBe('network')
})
