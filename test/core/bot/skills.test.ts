import { defineSkill } from 'frontoffice/core'
import { describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, eventually, gate, scriptedBot, textsOf, toolThat } from '../../support/bots.ts'
import { spokenIn } from '../../support/requests.ts'

const job = (name, options) => defineSkill({ name, yourJobIfYouChooseToAcceptItIs: `to ${name}`, ...options })
const stateSchema = z.object({ name: z.string(), day: z.string().optional() })
const booking = job('book', { stateSchema, model: 'big' })
const toolsIn = ({ tools }) => tools.map(({ name }) => name)

describe('a request', () => {
  it('holds the personality, the job, the tools and the model', async () => {
    const skill = job('joke', {
      weAreDoneWhen: 'three are told',
      pleaseKeepInMindThat: ['no puns'],
      tools: { rate: toolThat(() => 1) },
    })
    const { bot, requests } = scriptedBot(() => 'Ok', {
      youAre: 'a comedian',
      skill,
      tools: { time: toolThat(() => 1) },
    })
    await bot.sendMessage('Hi')
    bot.skill().setModel('small')
    await bot.sendMessage('Again')
    for (const words of ['You are a comedian.', 'to joke', 'three are told', 'no puns'])
      expect(requests[0].system).toContain(words)
    expect(toolsIn(requests[0])).toEqual(['finish', 'time', 'rate'])
    expect(requests.map(({ model }) => model)).toEqual([undefined, 'small'])
  })

  it('offers a plain chat no tools', async () => {
    const { bot, requests } = scriptedBot(['Ok'])
    await bot.sendMessage('Hi')
    expect(requests[0].tools).toEqual([])
  })
})

describe('a form turn', () => {
  it('streams `say` as the reply', async () => {
    const held = gate()
    const { bot, state } = scriptedBot(
      [{ calls: [{ name: 'update_state', json: '{"values":{"name":"Ann"},"say":"Which d' }], until: held.promise }],
      { skill: booking },
    )
    bot.sendMessage('Ann')
    await eventually(() => expect(state().streaming?.text).toBe('Which d'))
    expect(bot.skill().getState()).toEqual({})
  })

  it('says the same words once when they are also the text', async () => {
    const { bot } = scriptedBot([{ text: 'Which day?', state: { name: 'Ann' }, say: 'Which day?' }], { skill: booking })
    expect(await bot.sendMessage('Ann')).toBe('Which day?')
  })

  it('asks again when the model fills the form in silence', async () => {
    const { bot } = scriptedBot([{ state: { name: 'Ann' } }, 'Which day?'], { skill: booking })
    expect(await bot.sendMessage('Ann')).toBe('Which day?')
  })
})

describe('a skill swap', () => {
  it('keeps the history, resets done and fills the new form', async () => {
    const { bot, requests } = scriptedBot([{ finish: true, say: 'Bye' }, 'Which day?'], { skill: job('greet') })
    const heard = vi.fn()
    bot.on('did-set-skill', heard)
    await bot.sendMessage('Hi')
    expect(bot.getIsDone()).toBe(true)
    await bot.setSkill(booking, { state: { name: 'Ann' } })
    expect([bot.getIsDone(), bot.skill().getState(), requests.length]).toEqual([false, { name: 'Ann' }, 1])
    await bot.sendMessage('Book')
    expect(requests[1]).toMatchObject({ model: 'big', system: expect.stringContaining('to book') })
    expect(spokenIn(requests[1])[0]).toBe('Hi')
    expect(heard).toHaveBeenCalledExactlyOnceWith({ skill: 'book' })
  })

  it('from a tool takes effect at the next request', async () => {
    const desk = job('route', { tools: { route: toolThat((_, { bot }) => bot.setSkill(booking, { respond: true })) } })
    const { bot, requests } = scriptedBot([calling('route'), 'Your name?'], { skills: [desk, booking] })
    expect(await bot.sendMessage('Book')).toBe('Your name?')
    expect(requests.map(toolsIn)).toEqual([
      ['finish', 'route'],
      ['update_state', 'finish'],
    ])
  })

  it('from onDone lets the new skill speak in the same turn', async () => {
    const greet = job('greet', {
      stateSchema,
      onDone: ({ name }, { bot }) => bot.setSkill(booking, { state: { name }, respond: true }),
    })
    const { bot } = scriptedBot([{ state: { name: 'Ann' }, finish: true, say: 'Welcome' }, 'Which day?'], {
      skill: greet,
    })
    expect(await bot.sendMessage('Ann')).toBe('Which day?')
    expect([bot.getIsDone(), bot.skill(greet).getIsDone(), bot.skill(booking).getState()]).toEqual([
      false,
      true,
      { name: 'Ann' },
    ])
  })

  it('with respond opens an empty conversation, and follows a reply', async () => {
    const { bot } = scriptedBot(['First', 'Second'])
    await bot.setSkill(booking, { respond: true })
    await bot.setSkill(booking, { respond: true })
    expect(textsOf(bot)).toEqual(['First', 'Second'])
  })

  it('with respond cannot outrun the cap', async () => {
    const again = job('again', { onDone: (_, { bot }) => bot.setSkill(again, { respond: true }) })
    const { bot } = scriptedBot(() => ({ finish: true }), { skill: again })
    await expect(bot.sendMessage('Go')).rejects.toMatchObject({ code: 'max-iterations' })
  })

  it('leaves the calls of a request that had left with the old skill', async () => {
    const held = gate()
    const old = job('old', { stateSchema, tools: { act: toolThat((_, { state }) => state.name) } })
    const { bot, requests } = scriptedBot([{ state: { name: 'Ann' }, ...calling('act'), until: held.promise }, 'Ok'], {
      skill: old,
    })
    const sent = bot.sendMessage('Go')
    await eventually(() => expect(requests).toHaveLength(1))
    await bot.setSkill(booking)
    held.open()
    await sent
    expect(callsOf(bot)[1]).toMatchObject({ status: 'done', result: 'Ann' })
    expect([bot.skill(old).getState(), bot.skill().getState()]).toEqual([{ name: 'Ann' }, {}])
  })
})

describe("the bot's own state", () => {
  it('is the form under a skill without a schema, and is read under one with', async () => {
    const { bot, requests } = scriptedBot(
      [
        { state: { city: 'Oslo' }, say: 'Ok' },
        { state: { name: 'Ann' }, say: 'Ok' },
      ],
      {
        stateSchema: z.object({ city: z.string() }),
        skills: [job('chat'), booking],
      },
    )
    const [own, skills] = [vi.fn(), vi.fn()]
    bot.on('did-update-state', own)
    bot.skill(booking).on('did-update-state', skills)
    await bot.sendMessage('Oslo')
    await bot.setSkill(booking)
    await bot.sendMessage('Ann')
    expect(bot.getState()).toEqual({ city: 'Oslo' })
    expect(requests[1].messages.at(-2).text).toContain('{"city":"Oslo"}')
    expect(own).toHaveBeenCalledExactlyOnceWith({ state: { city: 'Oslo' }, changed: ['city'], by: 'model' })
    expect(skills).toHaveBeenCalledExactlyOnceWith({ state: { name: 'Ann' }, changed: ['name'], by: 'model' })
  })

  it('outlives clearing the history, as done does', async () => {
    const { bot, requests } = scriptedBot(() => 'Ok', { state: { a: 1 } })
    await bot.updateState({ b: 2 })
    await bot.sendMessage('Forget this')
    bot.markAsDone()
    bot.clearMessageHistory()
    await bot.sendMessage('New')
    expect([bot.getState(), bot.getIsDone(), spokenIn(requests[1])]).toEqual([{ a: 1, b: 2 }, true, ['New']])
  })
})

describe('a snapshot', () => {
  it('is plain versioned data that restores every skill without an event', async () => {
    const skills = [job('greet', { stateSchema }), booking]
    const first = scriptedBot([{ state: { name: 'Ann' }, say: 'Hello' }], { skills, context: { key: 'sk-secret' } }).bot
    await first.sendMessage('Hi')
    await first.setSkill(booking, { state: { day: 'Monday' } })
    const snapshot = first.serialize()
    expect(snapshot).toStrictEqual(JSON.parse(JSON.stringify({ ...snapshot, version: 2 })))
    expect(JSON.stringify(snapshot)).not.toContain('sk-secret')

    const { bot } = scriptedBot([], { skills })
    const heard = vi.fn()
    for (const source of [bot, ...skills.map(bot.skill)])
      for (const event of ['did-update-state', 'did-set-skill', 'did-reply']) source.on(event, heard)
    bot.unserialize(snapshot)
    await new Promise(setImmediate)
    expect([textsOf(bot), bot.skill().getState(), bot.skill(skills[0]).getState()]).toEqual([
      ['Hi', 'Hello'],
      { day: 'Monday' },
      { name: 'Ann' },
    ])
    expect(heard).not.toHaveBeenCalled()
  })

  it('of one skill moves its form to another bot', async () => {
    const [from, to] = [1, 2].map(() => scriptedBot([], { skill: booking }).bot.skill())
    await from.updateState({ name: 'Ann' })
    to.unserialize(from.serialize())
    expect(to.getState()).toEqual({ name: 'Ann' })
  })

  it.each([
    [{ version: 3 }, /newer version/],
    [{ messages: [{ role: 'robot' }] }, /damaged/],
    [{ forms: { book: 5 } }, /damaged/],
  ])('with %j is refused, and changes nothing', (change, message) => {
    const { bot } = scriptedBot([], { greeting: 'Hello' })
    expect(() => bot.unserialize({ ...bot.serialize(), messages: [], ...change })).toThrow(
      expect.objectContaining({ code: 'invalid-snapshot', message: expect.stringMatching(message) }),
    )
    expect(textsOf(bot)).toEqual(['Hello'])
  })

  it('that is some other object is refused, even if JSON cannot hold it', () => {
    const { bot } = scriptedBot([])
    const circular = {}
    circular.self = circular
    for (const other of [circular, { count: 1n }])
      expect(() => bot.unserialize(other)).toThrow(expect.objectContaining({ code: 'invalid-snapshot' }))
  })
})

describe('going back', () => {
  it('to edit a message drops what followed, with its swap and what the model filled in', async () => {
    const desk = job('route', { stateSchema, tools: { route: toolThat((_, { bot }) => bot.setSkill(booking)) } })
    const { bot, state, requests } = scriptedBot(
      [{ state: { name: 'Ann' }, ...calling('route') }, 'Booking', 'Hello'],
      { skills: [desk, booking] },
    )
    await bot.sendMessage('I am Ann')
    expect(await bot.editMessage(state().messages[0].id, 'Just looking')).toBe('Hello')
    expect(spokenIn(requests[2])).toEqual(['Just looking'])
    expect([state().skill, bot.skill(desk).getState()]).toEqual(['route', {}])
  })

  it('to regenerate asks before a side effect is repeated, but not before a look-up is', async () => {
    const [pay, look] = [vi.fn(), vi.fn()]
    const tools = { pay: toolThat(pay), look: toolThat(look, { readOnly: true }) }
    const { bot } = scriptedBot([calling('pay', 'look'), 'Paid', calling('pay', 'look'), 'Paid again'], { tools })
    await bot.sendMessage('Pay')
    const again = bot.regenerate()
    await eventually(() =>
      expect([bot.getApprovals(), look.mock.calls.length]).toMatchObject([[{ name: 'pay', awaits: 'repeat' }], 2]),
    )
    expect(pay).toHaveBeenCalledOnce()
    await bot.approve('call_3')
    expect(await again).toBe('Paid again')
    expect(pay.mock.calls[1][1].key).toBe(pay.mock.calls[0][1].key)
  })

  it('during a turn is not lost to a subscriber that sends as soon as the bot is idle', async () => {
    const { bot, state, requests } = scriptedBot([{ text: 'Slow', until: gate().promise }, 'Edited', 'Followed'])
    bot.sendMessage('First')
    await eventually(() => expect(requests).toHaveLength(1))
    const stop = bot.store.subscribe(({ status }) => {
      if (status !== 'idle') return
      stop()
      bot.sendMessage('Follow up')
    })
    await bot.editMessage(state().messages[0].id, 'Second')
    await eventually(() => expect(textsOf(bot)).toEqual(['Second', 'Edited', 'Follow up', 'Followed']))
  })

  it('to a message that is not there changes nothing', async () => {
    const { bot } = scriptedBot(['Hello'])
    await bot.sendMessage('Hi')
    await expect(bot.editMessage('nope', 'x')).rejects.toMatchObject({ code: 'invalid-input' })
    await expect(bot.regenerate('nope')).rejects.toMatchObject({ code: 'invalid-input' })
    expect(textsOf(bot)).toEqual(['Hi', 'Hello'])
  })
})
