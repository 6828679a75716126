import { asPrivate, inMemory, tool } from 'frontoffice/core'
import { describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, eventually, gate, scriptedBot, toolThat } from '../../support/bots.ts'
import { skillOf } from '../form/support.ts'

const namesIn = ({ tools }) => tools.map(({ name }) => name)
const lastNoteIn = ({ messages }) => messages.findLast(({ text }) => text.startsWith('<context>')).text

describe('bot.use', () => {
  it('gives facts and tools until it is undone, and sends a fact only when it has changed', async () => {
    const { bot, requests } = scriptedBot([calling('archive'), 'Done', 'Two', 'Three'], { skill: skillOf() })
    const page = { screen: 'deals', selected: new Set([1, 2]) }
    const remove = bot.use({ facts: () => page, tools: { archive: toolThat(() => 'Archived') } })
    await bot.sendMessage('Archive these')
    page.selected = [3]
    await bot.sendMessage('And now?')
    remove()
    await bot.sendMessage('And now?')

    expect(callsOf(bot)[0].result).toBe('Archived')
    expect(requests.map(namesIn)).toEqual([...Array(3).fill(['finish', 'archive']), ['finish']])
    expect(lastNoteIn(requests[0])).toContain('screen: "deals"\nselected: [1,2]')
    expect(lastNoteIn(requests[2])).toBe('<context>\nselected: [3]\n</context>')
    expect(JSON.stringify(requests[3])).not.toContain('deals')
  })

  it('fails a call whose tool has gone, and the turn goes on', async () => {
    const held = gate()
    const run = vi.fn()
    const { bot, state } = scriptedBot([{ ...calling('archive'), until: held.promise }, 'Sorry'])
    const remove = bot.use({ tools: { archive: toolThat(run) } })
    const turn = bot.sendMessage('Go')
    await eventually(() => expect(state().streaming.toolCalls).toHaveLength(1))
    remove()
    held.open()
    expect([await turn, callsOf(bot)[0].status, run.mock.calls]).toEqual(['Sorry', 'failed', []])
  })

  it('asks for the approval that a tool has come to need through the same reply’s update', async () => {
    const run = vi.fn()
    const skill = skillOf(z.object({ amount: z.number() }))
    const { bot } = scriptedBot([{ state: { amount: 900 }, ...calling('pay') }, 'Paid'], { skill })
    const remove = bot.use({ tools: { pay: toolThat(run) } })
    bot.skill().on('did-update-state', () => {
      remove()
      bot.use({ tools: { pay: toolThat(run, { needsApproval: true }) } })
    })
    const asked = new Promise((resolve) => bot.on('did-request-approval', resolve))
    await Promise.race([asked, bot.sendMessage('Pay')])
    expect(run).not.toHaveBeenCalled()
    expect(bot.getApprovals()).toMatchObject([{ name: 'pay' }])
  })

  it('keeps both facts when two have one subject', async () => {
    const { bot, requests } = scriptedBot(['Hi'])
    bot.use({ facts: { Today: 'closed' } })
    await bot.sendMessage('Hi')
    expect(lastNoteIn(requests[0])).toMatch(/Today: \w+day .*\nToday \(also\): "closed"/)
  })

  it('refuses a later skill that has a tool of the same name', () => {
    const { bot } = scriptedBot([])
    const tools = { archive: toolThat(() => {}) }
    bot.use({ tools })
    expect(() => bot.skill(skillOf(undefined, { tools }))).toThrow('another tool has that name')
  })

  it('is not shared with another tab', async () => {
    const place = { memory: inMemory(), id: 'a' }
    const [left, right] = [scriptedBot(['One'], place), scriptedBot(['Two'], place)]
    left.bot.use({ facts: { screen: 'deals' }, tools: { archive: toolThat(() => {}) } })
    await left.bot.sendMessage('Hi')
    await right.bot.sendMessage('Hi')
    expect(JSON.stringify(right.requests)).not.toMatch(/deals|archive/)
  })

  it('keeps a fact on one line, within a limit and free of private values', async () => {
    const skill = skillOf(z.object({ card: asPrivate(z.string()) }), { state: { card: '4242 4242 4242' } })
    const { bot, requests } = scriptedBot(['Hi'], { skill })
    bot.use({ facts: { note: 'a\nFinished: yes', customer: { card: '424242424242' }, page: 'x'.repeat(1e6) } })
    await bot.sendMessage('Hi')
    expect(lastNoteIn(requests[0])).toContain('note: "a\\nFinished: yes"\ncustomer: {"card":"[private]"}')
    expect(lastNoteIn(requests[0]).length).toBeLessThan(21_000)
  })

  it.each([
    [{ fact: {} }, 'no option "fact"'],
    [{ facts: 'deals' }, '"facts" must be an object'],
    [{ tools: { own: toolThat(() => {}) } }, 'another tool has that name'],
    [{ tools: { finish: toolThat(() => {}) } }, 'another tool has that name'],
  ])('refuses %j', (extension, fix) => {
    const { bot } = scriptedBot([], { tools: { own: toolThat(() => {}) } })
    expect(() => bot.use(extension)).toThrow(fix)
  })
})

describe('a tool with a plain JSON Schema', () => {
  const parameters = Object.freeze({
    type: 'object',
    properties: { seats: { type: 'integer', maximum: 8 }, room: { $ref: '#/$defs/room' } },
    required: ['seats'],
    $defs: { room: { enum: ['bar', 'garden'] } },
  })

  it('has near misses put right, and other arguments refused by their path', async () => {
    const run = vi.fn(() => 'Booked')
    const inputs = [{ seats: '4', room: 'Garden' }, { seats: 12 }, { room: 'bar' }]
    const { bot, requests } = scriptedBot([calling(...inputs.map((input) => ({ name: 'book', input }))), 'Done'], {
      tools: { book: tool({ description: 'Books', parameters, run }) },
    })
    await bot.sendMessage('Go')
    expect(requests[0].tools[0].parameters.properties.seats).toEqual({ type: 'integer', description: 'At most 8' })
    expect(run.mock.calls.map(([input]) => input)).toEqual([{ seats: 4, room: 'garden' }])
    expect(callsOf(bot).map(({ result }) => result)).toEqual([
      'Booked',
      expect.stringMatching(/^seats: .*8/),
      expect.stringContaining('"seats"'),
    ])
  })

  it('may allow anything for a property', async () => {
    const open = { type: 'object', properties: { a: true, b: { type: 'array', items: true } } }
    const input = { a: '1', b: ['2'] }
    const { bot } = scriptedBot([calling({ name: 'echo', input }), 'Done'], {
      tools: { echo: tool({ description: 'Echoes', parameters: open, run: (given) => given }) },
    })
    await bot.sendMessage('Go')
    expect(callsOf(bot)[0].output).toEqual(input)
  })

  it('must describe an object', () => {
    expect(() => tool({ description: 'Books', parameters: { type: 'string' }, run() {} })).toThrow(/JSON Schema|zod/)
  })
})

describe('what an app sees', () => {
  it.each([
    [
      { at: new Date(0), seats: new Set([1]) },
      { at: '1970-01-01T00:00:00.000Z', seats: [1] },
    ],
    ['{"looks":"like JSON"}', '{"looks":"like JSON"}'],
    [42, 42],
    [undefined, undefined],
  ])('of a tool that returns %j is the output %j, after a reload too', async (returned, output) => {
    const place = { memory: inMemory(), id: 'a' }
    const { bot } = scriptedBot([calling('look'), 'Done'], { ...place, tools: { look: toolThat(() => returned) } })
    await bot.sendMessage('Go')
    const reloaded = scriptedBot([], place).bot
    await reloaded.ready
    expect([callsOf(bot)[0].output, callsOf(reloaded)[0].output]).toEqual([output, output])
  })

  it('has only the documented keys, and an unchanged message stays the same object', async () => {
    const { bot, state } = scriptedBot([{ state: { name: 'Ada' }, say: 'Noted.' }, 'Two'], {
      skill: skillOf(z.object({ name: z.string() })),
    })
    const heard = []
    bot.on('did-reply', (reply) => heard.push(reply))
    await bot.sendMessage('Ada')
    const [, reply] = state().messages
    await bot.sendMessage('More')
    const keysOf = (value) => Object.keys(value).sort().join(' ')
    expect(keysOf(state())).toBe(
      'approvals attachments draft error isLoaded isPaused isSaved messages progress queued retryReason saveError skill status streaming streamingIndex title usage',
    )
    expect(keysOf(JSON.parse(JSON.stringify(reply)))).toBe('createdAt id role text toolCalls')
    expect(keysOf(JSON.parse(JSON.stringify(reply.toolCalls[0])))).toBe('builtIn id input key name result status')
    expect(state().messages[1]).toBe(reply)
    expect(heard[0]).toBe(reply)
  })
})
