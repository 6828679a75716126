import fc from 'fast-check'
import { tool } from 'frontoffice/core'
import { expect, test, vi } from 'vitest'
import { callsOf, textsOf } from '../../support/bots.ts'
import { booking, createBrowser, done, FULL, pass, useFakeClock } from './support.ts'

useFakeClock()

const ACTIONS = ['send', 'send', 'send', 'edit', 'approve', 'approve', 'retry', 'stop', 'crash', 'break', 'mend']
const OPEN = ['pending', 'awaiting-approval', 'running']

const scenarios = fc.record({
  hasLocks: fc.boolean(),
  luck: fc.integer({ min: 1, max: 2 ** 30 }),
  steps: fc.array(
    fc.record({
      tab: fc.nat(2),
      action: fc.constantFrom(...ACTIONS),
      wait: fc.constantFrom(0, 3, 20, 80, 400, 11_000),
    }),
    { maxLength: 40, size: 'max' },
  ),
})

/** Three tabs on one conversation, each with a connection to storage that is slow, fails and lies. */
async function simulate({ hasLocks, luck, steps }, actions) {
  vi.clearAllTimers()
  let seed = luck
  const random = (below) => {
    seed = (seed * 48271) % 2147483647
    return seed % below
  }
  const delay = () => new Promise((resolve) => setTimeout(resolve, random(12)))
  const browser = createBrowser({ hasLocks })
  const safe = new Set()
  const safeRuns = []
  let count = 0

  function respond() {
    const calls = [{ name: random(2) ? 'pay' : 'look', id: `call_${++count}`, input: { count } }]
    return random(3) ? { text: 'A reply that takes a few moments' } : { calls }
  }

  async function open() {
    const run = async () => {
      const { id } = tab.state().messages.at(-1).toolCalls[0]
      // While saving fails, a page cannot know what the others do.
      if (!tab.state().saveError) safeRuns.push(id)
      await delay()
    }
    const tools = {
      pay: tool({ description: 'Pays', needsApproval: true, run }),
      look: tool({ description: 'Looks', run }),
    }
    const tab = browser.open(respond, { tools, skill: booking, pace: { chunkDelayMs: 30 } })
    tab.sent = []
    tab.intercept = async (method, call) => {
      const fate = tab.isBroken && method !== 'notice' ? random(4) : -1
      await delay()
      if (fate === 0) throw FULL
      if (fate === 1) delay().then(delay).then(delay).then(call)
      const result = fate === 1 || (await call())
      await delay()
      if (fate === 1 || fate === 2) throw FULL
      return result
    }
    tab.bot.store.subscribe(async () => {
      await null
      const { isSaved, messages, queued } = tab.state()
      if (isSaved) for (const { role, text } of [...messages, ...queued]) if (role === 'user') safe.add(text)
    })
    await done(tab.bot.ready)
    return tab
  }

  const tabs = [await open(), await open(), await open()]
  for (const { tab: index, action, wait } of steps.filter(({ action }) => actions.includes(action))) {
    const tab = tabs[index]
    const { bot } = tab
    if (action === 'send') {
      tab.sent.push(`Message ${++count}`)
      bot.sendMessage(tab.sent.at(-1))
    } else if (action === 'edit') bot.skill().updateState({ name: `Name ${++count}` })
    else if (action === 'approve') for (const { callId } of bot.getApprovals()) bot.approve(callId)
    else if (action === 'crash') {
      tab.crash()
      tabs[index] = await open()
    } else if (action === 'retry' || action === 'stop') bot[action]()
    else tab.isBroken = action === 'break'
    await pass(wait)
  }

  for (const tab of tabs) tab.isBroken = false
  await pass(45_000)
  // The conversation can always go on.
  tabs[0].sent.push('Last')
  tabs[0].bot.sendMessage('Last')
  for (let round = 0; round < 100 && tabs.some((tab) => tab.state().status !== 'idle'); round++) {
    for (const { callId } of tabs[1].bot.getApprovals()) tabs[1].bot.approve(callId)
    await pass(1000)
  }
  await pass(1000)

  const { bot } = await open()
  const { messages } = bot.store.getState()
  for (const tab of tabs) {
    expect(tab.state()).toMatchObject({ status: 'idle', isSaved: true, queued: [], streaming: undefined })
    expect(tab.bot.serialize()).toEqual(bot.serialize())
  }
  const asked = textsOf(bot).filter((_, at) => messages[at].role === 'user')
  expect(asked).toEqual(expect.arrayContaining([...safe, ...tabs.flatMap(({ sent }) => sent)]))
  expect(asked).toEqual([...new Set(asked)])
  expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length)
  expect(callsOf(bot).filter(({ status }) => OPEN.includes(status))).toEqual([])
  expect(safeRuns).toEqual([...new Set(safeRuns)])
  const deniedHavingRun = callsOf(bot).filter(({ id, result }) => safeRuns.includes(id) && result.startsWith('Not run'))
  expect(deniedHavingRun).toEqual([])
}

test.each([
  ['crashes', ACTIONS.filter((action) => action !== 'break')],
  ['crashes and failing storage', ACTIONS],
])(
  'through delays and %s, tabs converge, no message is lost or doubled, and no call runs twice',
  (_, actions) =>
    fc.assert(
      fc.asyncProperty(scenarios, (scenario) => simulate(scenario, actions)),
      { seed: Number(process.env.SEED ?? 4), numRuns: Number(process.env.RUNS ?? 30) },
    ),
  600_000,
)
