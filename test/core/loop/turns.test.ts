import { AgentError, createBot, defineSkill, inMemory } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { afterEach, describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, callsOf, eventually, gate, never, scriptedBot, textsOf, toolThat } from '../../support/bots.ts'
import { spokenIn } from '../../support/requests.ts'

afterEach(() => vi.useRealTimers())

describe('a turn', () => {
  it('resolves to its last reply, tells each, and sums usage', async () => {
    const { bot, state } = scriptedBot(
      [
        { text: 'Looking', reasoning: 'Hmm', ...calling('look'), usage: { input: 10, output: 2, cacheWrite: 8 } },
        { text: 'Found it', usage: { input: 15, output: 3, cacheRead: 8 } },
      ],
      { tools: { look: toolThat(() => 'here') } },
    )
    const replies = []
    expect(await bot.sendMessage('Where?', (text) => replies.push(text))).toBe('Found it')
    expect(replies).toEqual(['Looking', 'Found it'])
    expect(state()).toMatchObject({ status: 'idle', streaming: undefined, messages: [{}, { reasoning: 'Hmm' }, {}] })
    expect(bot.getUsage()).toEqual({ input: 25, output: 5, cacheRead: 8, cacheWrite: 8 })
  })

  it('shows a reply about 20 times a second, and its end at once', async () => {
    vi.useFakeTimers()
    const bot = createBot({
      youAre: 'a helper',
      adapter: scriptedAdapter(['x'.repeat(1000)], { chunkSize: 1, chunkDelayMs: 1 }),
    })
    const shown = new Set()
    bot.store.subscribe(({ streaming }) => streaming?.text && shown.add(streaming.text))
    bot.sendMessage('Go')
    await vi.advanceTimersByTimeAsync(1000)
    expect(shown.size).toBeGreaterThanOrEqual(20)
    expect(shown.size).toBeLessThanOrEqual(30)
    expect(textsOf(bot)[1]).toHaveLength(1000)
  })

  it.each([
    [20, {}],
    [3, { maxIterations: 3 }],
  ])('fails at its cap of %i requests, and can go on', async (cap, options) => {
    const { bot, adapter, requests } = scriptedBot(() => calling('again'), {
      tools: { again: toolThat(() => 1) },
      ...options,
    })
    await expect(bot.sendMessage('Go')).rejects.toMatchObject({
      code: 'max-iterations',
      message: expect.stringContaining(`${cap}`),
    })
    expect(requests).toHaveLength(cap)
    adapter.add('Done')
    expect(await bot.retry()).toBe('Done')
  })

  it.each([
    ['incomplete-stream', [{ text: 'Half', endsEarly: true }]],
    ['provider-error', [new TypeError('boom')]],
    ['rate-limit', [new AgentError('rate-limit', 'Wait')]],
    ['empty-reply', [' ']],
    ['refused', [{ reason: 'refusal' }]],
    ['cut-off', [{ reasoning: 'On and on', reason: 'length' }]],
    ['cut-off', Array(2).fill({ ...calling('act'), reason: 'length' })],
  ])('fails with %s', async (code, script) => {
    const { bot, state } = scriptedBot([...script, 'Better'])
    const heard = vi.fn()
    bot.on('did-fail', heard)
    const error = await bot.sendMessage('Go').catch((thrown) => thrown)
    expect(error).toBeInstanceOf(AgentError)
    expect(state()).toMatchObject({ status: 'error', error: { code }, streaming: undefined })
    expect(heard).toHaveBeenCalledExactlyOnceWith(error)
    expect(await bot.retry()).toBe('Better')
    expect(state()).toMatchObject({ status: 'idle', error: undefined })
  })

  it('shows as over only once memory holds its reply', async () => {
    const memory = inMemory()
    const { append } = memory
    const saved = []
    memory.append = async (key, expected, change) => {
      await new Promise((resolve) => setTimeout(resolve, 5))
      saved.push(...change.messages.map(({ text }) => text))
      return append(key, expected, change)
    }
    const { bot } = scriptedBot(['Hello'], { memory })
    await bot.ready
    let savedWhenIdle
    bot.store.subscribe(({ status }, before) => {
      if (status === 'idle' && before.status === 'running') savedWhenIdle = [...saved]
    })
    await bot.sendMessage('Hi')
    expect(savedWhenIdle).toEqual(['Hi', 'Hello'])
  })

  it('keeps text that was cut off, and says so', async () => {
    const { bot, state } = scriptedBot([{ text: 'Once upon', reason: 'length' }])
    expect(await bot.sendMessage('Go')).toBe('Once upon')
    expect(state().messages[1].ending).toBe('cut-off')
  })

  it('is not failed by a listener that throws', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
    const { bot } = scriptedBot(['Hello'])
    bot.on('did-reply', () => JSON.parse('{'))
    expect(await bot.sendMessage('Hi', () => JSON.parse('{'))).toBe('Hello')
    expect(logged).toHaveBeenCalledTimes(2)
    logged.mockRestore()
  })

  it.each([[''], ['  \n'], [{}], [{ text: 5 }], [undefined]])('is not started by the message %j', async (message) => {
    const { bot, state } = scriptedBot([])
    await expect(bot.sendMessage(message)).rejects.toMatchObject({ code: 'invalid-input' })
    expect(state()).toMatchObject({ status: 'idle', messages: [], queued: [] })
  })

  it('refuses a message past the limit', async () => {
    await expect(scriptedBot([]).bot.sendMessage('x'.repeat(1_000_001))).rejects.toMatchObject({ code: 'too-large' })
  })
})

describe('retry', () => {
  it('replaces a half-written reply and runs no finished call again', async () => {
    const run = vi.fn()
    const { bot, requests, state } = scriptedBot(
      [calling('act'), { text: 'Half', error: new Error('Dropped') }, 'Whole'],
      { tools: { act: toolThat(run) } },
    )
    await expect(bot.sendMessage('Go')).rejects.toThrow('Dropped')
    expect(state().messages.at(-1)).toMatchObject({ text: 'Half', ending: 'failed' })
    expect(await bot.retry()).toBe('Whole')
    expect(textsOf(bot)).toEqual(['Go', '', 'Whole'])
    expect(requests[2]).toEqual(requests[1])
    expect(run).toHaveBeenCalledOnce()
  })

  it('asks nothing when nothing is owed', async () => {
    const { bot, requests } = scriptedBot(['Hello'])
    await bot.sendMessage('Hi')
    await bot.retry()
    expect(requests).toHaveLength(1)
  })
})

describe('the queue', () => {
  it('answers messages sent during a turn, each in its turn', async () => {
    const first = gate()
    const { bot, state } = scriptedBot([{ text: 'A', until: first.promise }, 'B', 'C'])
    const sent = ['a', 'b', 'c'].map((text) => bot.sendMessage(text))
    expect(state().queued.map(({ text }) => text)).toEqual(['b', 'c'])
    first.open()
    expect(await Promise.all(sent)).toEqual(['A', 'B', 'C'])
    expect(textsOf(bot)).toEqual(['a', 'A', 'b', 'B', 'c', 'C'])
  })

  it('holds its messages after a failure, for retry', async () => {
    const { bot, state } = scriptedBot([new Error('Down'), 'A', 'B'])
    const outcomes = await Promise.allSettled([bot.sendMessage('a'), bot.sendMessage('b')])
    expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected'])
    expect(state().queued).toMatchObject([{ text: 'b' }])
    await bot.retry()
    expect(textsOf(bot)).toEqual(['a', 'A', 'b', 'B'])
  })

  it('lets a message be taken back', async () => {
    const first = gate()
    const { bot, state } = scriptedBot([{ text: 'A', until: first.promise }])
    const sent = [bot.sendMessage('a'), bot.sendMessage('b')]
    bot.removeQueued(state().queued[0].id)
    first.open()
    expect(await Promise.all(sent)).toEqual(['A', ''])
  })

  it('takes a message sent by whoever hears that the turn is over', async () => {
    const { bot } = scriptedBot(['A', 'B'])
    let next
    bot.store.subscribe(({ status }) => {
      if (status === 'idle' && next === undefined) {
        next = null
        next = bot.sendMessage('b')
      }
    })
    expect([await bot.sendMessage('a'), await next]).toEqual(['A', 'B'])
  })
})

describe('Stop', () => {
  it('resolves every pending message with its text so far, and leaves the queue for retry', async () => {
    const { bot, state, requests } = scriptedBot([{ text: 'Every word of it, up to the very last', until: never }, 'B'])
    const sent = [bot.sendMessage('a'), bot.sendMessage('b')]
    await eventually(() => expect(state().streaming?.text).toBeTruthy())
    bot.stop()
    expect(state()).toMatchObject({ status: 'idle', queued: [{ text: 'b' }], messages: [{}, { ending: 'stopped' }] })
    expect(await Promise.all(sent)).toEqual(['Every word of it, up to the very last', ''])
    expect(await bot.retry()).toBe('B')
    expect(spokenIn(requests[1])).toEqual(['a', 'Every word of it, up to the very last', 'b'])
  })

  it('resolves with the text so far even when retry follows at once', async () => {
    const { bot, state } = scriptedBot([{ text: 'Half', until: never }, 'Whole'])
    const sent = bot.sendMessage('a')
    await eventually(() => expect(state().streaming?.text).toBe('Half'))
    bot.stop()
    expect(await Promise.all([sent, bot.retry()])).toEqual(['Half', 'Whole'])
  })

  it('ends a turn whose adapter ignores it, and hears no more from that adapter', async () => {
    const more = gate()
    const adapter = {
      async *stream() {
        yield { type: 'text', text: 'One' }
        await more.promise
        yield { type: 'text', text: ' two' }
        yield { type: 'finish', reason: 'stop' }
      },
    }
    const bot = createBot({ adapter, youAre: 'a helper' })
    const sent = bot.sendMessage('Count')
    await eventually(() => expect(bot.store.getState().streaming?.text).toBe('One'))
    bot.stop()
    more.open()
    expect(await sent).toBe('One')
    await new Promise(setImmediate)
    expect(textsOf(bot)).toEqual(['Count', 'One'])
  })

  it('aborts a running tool, whose late result changes nothing', async () => {
    const late = gate()
    const run = vi.fn(() => late.promise)
    const { bot } = scriptedBot([calling('slow'), 'Next'], { tools: { slow: toolThat(run) } })
    bot.sendMessage('Go')
    await eventually(() => expect(run).toHaveBeenCalled())
    bot.stop()
    expect(run.mock.calls[0][1].signal.aborted).toBe(true)
    late.open('Too late')
    expect(await bot.sendMessage('Never mind')).toBe('Next')
    expect(callsOf(bot)).toMatchObject([{ status: 'cancelled', result: expect.stringContaining('may or may not') }])
  })

  it('sends nothing when it comes before the request has left', async () => {
    const { bot, requests } = scriptedBot([])
    const sent = bot.sendMessage('Go')
    bot.stop()
    expect(await sent).toBe('')
    expect(requests).toEqual([])
  })
})

it('bots that share an adapter and a skill never affect each other', async () => {
  const skill = defineSkill({
    name: 'ask',
    yourJobIfYouChooseToAcceptItIs: 'to ask',
    stateSchema: z.object({ name: z.string() }),
  })
  const adapter = scriptedAdapter(({ messages }) => ({
    state: { name: messages.at(-1).text },
    finish: true,
    delayMs: 5,
  }))
  const [ann, bo] = [1, 2].map(() => createBot({ adapter, youAre: 'a helper', skill }))
  const sent = [ann.sendMessage('Ann'), bo.sendMessage('Bo')]
  bo.stop()
  await Promise.all(sent)
  expect([ann.skill().getState(), ann.getIsDone()]).toEqual([{ name: 'Ann' }, true])
  expect([bo.skill().getState(), bo.getIsDone()]).toEqual([{}, false])
})
