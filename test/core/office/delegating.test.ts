import { AgentError } from 'frontoffice/core'
import { afterEach, describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, eventually, gate, never, toolThat } from '../../support/bots.ts'
import { spokenIn } from '../../support/requests.ts'
import {
  agent,
  assignmentIn,
  delegating,
  officeOf,
  requestsOf,
  resultsIn,
  statusesOf,
  TASK,
  taskOf,
  thenAnswer,
} from './support.ts'

describe('a manager', () => {
  it('delegates, reviews and delegates again until it answers without a call', async () => {
    const manager = agent('Boss', [
      delegating(['data_analyst', 'Count']),
      delegating(['data_analyst', 'Recount']),
      'It is 4.',
    ])
    const analyst = agent('Data Analyst', [calling('count'), '3', '4'], { tools: { count: toolThat(() => 3) } })
    const result = await officeOf(manager, [analyst]).executeTask(TASK)

    expect(result).toMatchObject({ success: true, status: 'complete', content: 'It is 4.' })
    expect(assignmentIn(requestsOf(manager)[0])).toBe('Report\n\nWrite the report')
    expect(resultsIn(requestsOf(manager)[2])).toEqual(['3', '4'])
    expect(requestsOf(analyst).map(spokenIn)).toEqual([['Count'], ['Count', '', '3'], ['Recount']])
  })

  it('has tools of its own beside its workers, which are handed the context', async () => {
    const whoAmI = toolThat((_, { context }) => context.user)
    const manager = agent('Boss', thenAnswer(calling('whoAmI')), { tools: { whoAmI, unwanted: undefined } })
    const office = officeOf(manager, [agent('Writer')], { context: { user: 'u7' } })
    expect((await office.executeTask(TASK)).content).toBe('u7')
    expect(requestsOf(manager)[0].tools.map(({ name }) => name)).toEqual(['whoAmI', 'writer'])
  })

  it('passes context on, as text or as JSON', async () => {
    const calls = ['It rained', { rain: 3 }].map((context) => ({ name: 'writer', input: { task: 'Write', context } }))
    const office = officeOf(agent('Boss', thenAnswer({ calls })), [agent('Writer', assignmentIn)])
    expect((await office.executeTask(TASK)).content).toBe(
      'Write\n\nContext:\nIt rained + Write\n\nContext:\n{"rain":3}',
    )
  })

  it('hears of a delegation with no task, broken JSON and a worker that does not exist', async () => {
    const manager = agent('Boss', [calling('writer', { name: 'writer', json: '{"task' }, 'nobody'), 'Sorry'])
    const writer = agent('Writer')
    await officeOf(manager, [writer]).executeTask(TASK)
    expect(resultsIn(requestsOf(manager)[1])).toEqual([
      expect.stringContaining('Say in words'),
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('The tools are: writer'),
    ])
    expect(requestsOf(writer)).toEqual([])
  })

  it('starts no worker from a response that was cut off', async () => {
    const writer = agent('Writer')
    await officeOf(agent('Boss', [{ ...delegating('writer'), reason: 'length' }, 'Never mind']), [writer]).executeTask(
      TASK,
    )
    expect(requestsOf(writer)).toEqual([])
  })

  it('can neither see nor run what is restricted', async () => {
    const wipe = vi.fn()
    const restricted = { tools: { wipe: toolThat(wipe) }, restrictedTools: ['wipe'] }
    const manager = agent('Boss', thenAnswer({ calls: [...delegating('spy', 'clerk').calls, { name: 'wipe' }] }), {
      ...restricted,
      restrictedWorkers: ['Spy'],
    })
    const [spy, clerk] = [agent('Spy', ['Seen']), agent('Clerk', thenAnswer(calling('wipe')), restricted)]
    const office = officeOf(manager, [spy, clerk])

    expect((await office.executeTask(TASK)).content).toMatch(/no tool "spy".*no tool "wipe".*no tool "wipe"/)
    expect(requestsOf(manager)[0].tools.map(({ name }) => name)).toEqual(['clerk'])
    expect([requestsOf(spy), requestsOf(clerk)[0].tools, wipe.mock.calls]).toEqual([[], [], []])
    expect((await office.callWorker('Spy', { task: 'Look' })).content).toBe('Seen')
  })
})

describe('each agent', () => {
  it('has its own model and prompt, and the adapter of the office unless it has one', async () => {
    const { adapter, ...manager } = agent('Boss', thenAnswer(delegating('writer')), { model: 'large' })
    const writer = agent('Writer', ['Text'], { model: 'small' })
    await officeOf(manager, [writer], { adapter }).executeTask(TASK)
    expect(adapter.requests[0]).toMatchObject({ model: 'large', system: expect.stringMatching(/^You are Boss\./) })
    expect(requestsOf(writer)).toMatchObject([{ model: 'small', system: expect.stringMatching(/^You are Writer\./) }])
  })

  it('is capped at 20 requests as a manager and 25 as a worker, or at its own number', async () => {
    const looping = (name, options) =>
      agent(name, () => calling('spin'), { tools: { spin: toolThat(() => 1) }, ...options })
    const agents = [looping('Boss'), looping('Clerk'), looping('Temp', { maxIterations: 3 })]
    const office = officeOf(agents[0], agents.slice(1))
    const results = [
      await office.executeTask(TASK),
      await office.callWorker('Clerk', { task: 'Spin' }),
      await office.callWorker('temp', { task: 'Spin' }),
    ]
    for (const result of results)
      expect(result).toMatchObject({ success: false, status: 'max-iterations', error: { code: 'max-iterations' } })
    expect(agents.map((each) => requestsOf(each).length)).toEqual([20, 25, 3])
  })

  it('keeps its task in every request when its contextWindow trims, and its whole transcript', async () => {
    const script = [...Array(8).fill(calling('look')), 'Found']
    const clerk = agent('Clerk', script, { tools: { look: toolThat(() => 'Nothing') }, contextWindow: 4 })
    const office = officeOf(agent('Boss'), [clerk])
    await office.callWorker('Clerk', { task: 'Find the key' })
    for (const request of requestsOf(clerk)) {
      expect(assignmentIn(request)).toBe('Find the key')
      expect(spokenIn(request).length).toBeLessThanOrEqual(5)
    }
    expect(taskOf(office).lead.store.getState().messages).toHaveLength(10)
  })

  it('hears of bad arguments and of a tool that throws, as does the app', async () => {
    const tools = {
      add: toolThat(({ n }) => n + 1, { parameters: z.object({ n: z.number() }) }),
      fall: toolThat(() => Promise.reject(new Error('Ouch'))),
    }
    const office = officeOf(agent('Boss'), [
      agent('Clerk', thenAnswer(calling({ name: 'add', input: { n: 'x' } }, 'fall')), { tools }),
    ])
    const heard = []
    for (const event of ['did-start-task', 'did-fail-tool', 'did-finish-tool', 'did-reply', 'did-finish-task'])
      office.on(event, ({ agentName, call }) => heard.push([event, agentName, call?.name].join(' ').trim()))

    expect((await office.callWorker('Clerk', { task: 'Try' })).content).toMatch(/^n: .* \+ Ouch$/)
    expect([heard[0], heard.slice(1, 5).sort(), ...heard.slice(5)]).toEqual([
      'did-start-task',
      [
        'did-fail-tool Clerk add',
        'did-fail-tool Clerk fall',
        'did-finish-tool Clerk add',
        'did-finish-tool Clerk fall',
      ],
      'did-reply Clerk',
      'did-finish-task',
    ])
  })
})

describe('delegations from one response', () => {
  it('run at once up to `concurrency`, apart, and report in the order of their calls', async () => {
    const gates = { a: gate(), b: gate(), c: gate() }
    const writer = agent('Writer', (request) => ({
      text: assignmentIn(request),
      until: gates[assignmentIn(request)].promise,
    }))
    const manager = agent('Boss', thenAnswer(delegating(['writer', 'a'], ['writer', 'b'], ['writer', 'c'])))
    const office = officeOf(manager, [writer], { concurrency: 2 })
    const running = office.executeTask(TASK)

    await eventually(() => expect(statusesOf(office)).toEqual(['running', 'running', 'queued']))
    gates.b.open()
    await eventually(() => expect(statusesOf(office)).toEqual(['running', 'complete', 'running']))
    gates.c.open()
    gates.a.open()
    expect((await running).content).toBe('a + b + c')
    expect(requestsOf(writer).map(spokenIn)).toEqual([['a'], ['b'], ['c']])
  })

  it('do not share a history even when they are word for word the same', async () => {
    const office = officeOf(agent('Boss', thenAnswer(delegating('writer', 'writer'))), [
      agent('Writer', ['One', 'Two']),
    ])
    expect((await office.executeTask(TASK)).content).toBe('One + Two')
  })

  it('lose nothing when one fails: the manager gets the others, and what that one had found', async () => {
    const clerk = agent('Clerk', [calling('look'), new Error('Server down')], {
      tools: { look: toolThat(() => 'a clue') },
    })
    const office = officeOf(agent('Boss', thenAnswer(delegating('clerk', 'writer'))), [
      clerk,
      agent('Writer', ['Text']),
    ])
    expect(await office.executeTask(TASK)).toMatchObject({
      success: true,
      content: 'Clerk did not finish: Server down\nIts work so far:\nlook: a clue + Text',
    })
    expect(statusesOf(office)).toEqual(['failed', 'complete'])
  })

  it('pass on what a worker found when it then says nothing', async () => {
    const clerk = agent('Clerk', [calling('look'), ''], { tools: { look: toolThat(() => 'a clue') } })
    const result = await officeOf(agent('Boss', thenAnswer(delegating('clerk'))), [clerk]).executeTask(TASK)
    expect(result.content).toBe('Clerk gave no answer.\nIts work so far:\nlook: a clue')
  })
})

describe('tasks', () => {
  it('run at once up to `concurrency`, and then by priority', async () => {
    const held = gate()
    const manager = agent('Boss', () => ({ text: 'Done', until: held.promise }))
    const office = officeOf(manager, [], { concurrency: 2 })
    const running = ['medium', 'medium', 'low', 'medium', 'high'].map((priority, index) =>
      office.executeTask({ title: `${index}`, description: `${index}`, priority }),
    )
    const statuses = () => office.store.getState().tasks.map(({ status }) => status)
    expect(statuses()).toEqual(['running', 'running', 'queued', 'queued', 'queued'])
    held.open()
    await Promise.all(running)
    expect(requestsOf(manager).map(assignmentIn)).toEqual(['0', '1', '4\n\nPriority: high', '3', '2\n\nPriority: low'])
  })

  it('leave room for their workers when `concurrency` is 1', async () => {
    const office = officeOf(agent('Boss', thenAnswer(delegating('writer'))), [agent('Writer', () => 'Text')], {
      concurrency: 1,
    })
    const results = await Promise.all([office.executeTask(TASK), office.executeTask(TASK)])
    expect(results.map(({ content }) => content)).toEqual(['Text', 'Text'])
  })

  it('with one id are one task, done once', async () => {
    const office = officeOf(agent('Boss', ['Done']))
    const finished = vi.fn()
    office.on('did-finish-task', finished)
    const execute = () => office.executeTask({ ...TASK, id: 'a/b %' })
    const results = [...(await Promise.all([execute(), execute()])), await execute()]
    expect(results).toMatchObject(Array(3).fill({ taskId: 'a/b %', content: 'Done' }))
    expect(finished).toHaveBeenCalledOnce()
  })
})

describe('workers that hit a rate limit', () => {
  afterEach(() => vi.useRealTimers())
  const limited = (retryAfterMs) => new AgentError('rate-limit', 'Slow down', { retryAfterMs })

  it.each([2000, 0])('wait at least the %i ms that they are asked to, and not in step', async (retryAfterMs) => {
    vi.useFakeTimers({ now: 1 })
    const retries = []
    const retry = () => `${retries.push(Date.now())}`
    const writer = agent('Writer', [...Array(8).fill(limited(retryAfterMs)), ...Array(8).fill(retry)])
    const office = officeOf(agent('Boss', thenAnswer(delegating(...Array(8).fill('writer')))), [writer])
    const running = office.executeTask(TASK)
    await vi.runAllTimersAsync()
    await running
    expect(statusesOf(office)).toEqual(Array(8).fill('complete'))
    expect(Math.min(...retries)).toBeGreaterThanOrEqual(retryAfterMs)
    expect(new Set(retries).size).toBeGreaterThan(4)
  })

  it('give up after five tries', async () => {
    vi.useFakeTimers()
    const manager = agent('Boss', () => limited())
    const running = officeOf(manager).executeTask(TASK)
    await vi.runAllTimersAsync()
    expect(await running).toMatchObject({ status: 'failed', error: { code: 'rate-limit' } })
    expect(requestsOf(manager)).toHaveLength(5)
  })

  it('leave no timer behind when they are stopped', async () => {
    vi.useFakeTimers()
    const office = officeOf(agent('Boss', [limited(9000), { until: never }]))
    const running = office.executeTask(TASK)
    await vi.advanceTimersByTimeAsync(100)
    office.stop()
    await running
    await vi.advanceTimersByTimeAsync(0)
    expect(vi.getTimerCount()).toBe(0)
  })
})
