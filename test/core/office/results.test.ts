import { AgentError, createOffice } from 'frontoffice/core'
import { describe, expect, expectTypeOf, it, vi } from 'vitest'
import * as z from 'zod'
import { calling, eventually, never, toolThat } from '../../support/bots.ts'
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

const usage = { input: 10, output: 5, cacheRead: 2 }

describe('a result', () => {
  it('is not failed by a subscriber that throws', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
    const office = createOffice({ manager: agent('Boss', ['Done']), workers: [] })
    office.store.subscribe(() => JSON.parse('{'))
    expect(await office.executeTask(TASK)).toMatchObject({ success: true, content: 'Done' })
    expect(logged).toHaveBeenCalled()
    logged.mockRestore()
  })

  it('sums usage over all agents, those that failed included', async () => {
    const clerk = agent('Clerk', [{ ...calling('nothing'), usage }, new Error('Down')])
    const manager = agent('Boss', [
      { ...delegating('clerk', 'writer'), usage },
      { text: 'Done', usage },
    ])
    const result = await officeOf(manager, [clerk, agent('Writer', [{ text: 'Text', usage }])]).executeTask(TASK)
    expect(result.usage).toEqual({ input: 40, output: 20, cacheRead: 8, cacheWrite: 0 })
  })

  it.each([
    ['bad-key', new AgentError('bad-key', 'No')],
    ['incomplete-stream', { text: 'Half', endsEarly: true }],
    ['cut-off', { text: 'Half', reason: 'length' }],
    ['refused', { text: 'I will not', reason: 'refusal' }],
    ['empty-reply', ''],
  ])('is a failure after %s, which resuming gets past', async (code, response) => {
    const office = officeOf(agent('Boss', [response, 'Whole']))
    const failed = await office.executeTask(TASK)
    expect(failed).toMatchObject({ success: false, status: 'failed', content: response.text ?? '', error: { code } })
    expect(await office.resume(failed.taskId)).toMatchObject({ success: true, content: 'Whole' })
    expect(taskOf(office).error).toBeUndefined()
  })

  it('is over budget once all agents together are, and goes on with a higher one', async () => {
    const clerk = agent('Clerk', [{ ...calling('look'), usage }, 'Found'], { tools: { look: toolThat(() => 1) } })
    const manager = agent('Boss', thenAnswer({ ...delegating('clerk'), usage }))
    const office = officeOf(manager, [clerk], { tokenBudget: 1000 })
    const { taskId, ...spent } = await office.executeTask({ ...TASK, tokenBudget: 30 })

    expect(spent).toMatchObject({ status: 'token-budget', error: { code: 'token-budget' }, usage: { input: 20 } })
    expect((await office.resume(taskId)).status).toBe('token-budget')
    expect(requestsOf(clerk)).toHaveLength(1)
    expect(await office.resume(taskId, { tokenBudget: 100 })).toMatchObject({ success: true, content: 'Found' })
  })
})

describe('Stop', () => {
  it('reaches every worker and tool of its task, queued ones too, and no other task', async () => {
    const signals = []
    const wait = toolThat((_, { signal }) => signals.push(signal) && never)
    const manager = agent('Boss', (request) =>
      assignmentIn(request) === 'Other' ? { until: never } : delegating('clerk', 'writer', 'writer'),
    )
    const writer = agent('Writer', [{ text: 'Once upon', until: never }])
    const office = officeOf(manager, [agent('Clerk', [calling('wait')], { tools: { wait } }), writer], {
      concurrency: 2,
    })
    office.executeTask({ title: 'Other', description: 'Other' })
    const running = office.executeTask({ ...TASK, id: 'mine' })
    await eventually(() => expect(signals).toHaveLength(1))
    office.stop('mine')

    expect(await running).toMatchObject({ success: false, status: 'stopped', error: { code: 'stopped' } })
    expect(signals[0].aborted).toBe(true)
    expect(statusesOf(office)).toEqual(['stopped', 'stopped', 'stopped'])
    expect(taskOf(office).delegations[1].content).toBe('Once upon')
    expect(requestsOf(writer)).toHaveLength(1)
    expect(office.store.getState().tasks[0].status).toBe('running')
  })

  it('and resuming in one tick give each caller the result of its own attempt', async () => {
    const writer = agent('Writer', ['First', { until: never }, 'Second'])
    const office = officeOf(agent('Boss', thenAnswer(delegating('writer', 'writer'))), [writer])
    const stopped = office.executeTask({ ...TASK, id: 't' })
    await eventually(() => expect(statusesOf(office)).toEqual(['complete', 'running']))
    office.stop()
    const resumed = office.resume('t')

    expect((await stopped).status).toBe('stopped')
    expect((await resumed).content).toBe('First + Second')
    const stints = taskOf(office).delegations.map((run) => run.stints.filter(({ start, end }) => end >= start).length)
    expect(stints).toEqual([1, 2])
  })

  it('leaves a finished task as it is', async () => {
    const office = officeOf(agent('Boss', ['Done']))
    await office.executeTask(TASK)
    const before = taskOf(office)
    office.stop()
    expect(taskOf(office)).toBe(before)
  })
})

describe('with a resultSchema', () => {
  const resultSchema = z.object({ total: z.number(), day: z.coerce.date().optional() })
  const submitting = (input) => calling({ name: 'submit_result', input })

  it('the result is parsed and typed, and costs no further request', async () => {
    const office = createOffice({
      manager: agent('Boss', [submitting({ total: 3, day: '2030-01-01' })]),
      workers: [],
      resultSchema,
    })
    const { success, result, content } = await office.executeTask(TASK)
    expect([success, result]).toEqual([true, { total: 3, day: new Date('2030-01-01') }])
    expect(JSON.parse(content).total).toBe(3)
    expectTypeOf(result).toEqualTypeOf<{ total: number; day?: Date } | undefined>()
  })

  it('a result that does not fit goes back to the manager', async () => {
    const manager = agent('Boss', [submitting({ total: 'a few' }), submitting({ total: 3 })])
    expect((await officeOf(manager).executeTask({ ...TASK, resultSchema })).result).toEqual({ total: 3 })
    expect(resultsIn(requestsOf(manager)[1])[0]).toMatch(/^total: /)
  })

  it('a result is not taken beside a delegation that failed', async () => {
    const manager = agent('Boss', [
      { calls: [...submitting({ total: 1 }).calls, ...delegating('clerk').calls] },
      submitting({ total: 2 }),
    ])
    const office = officeOf(manager, [agent('Clerk', [new Error('Down')])], { resultSchema })
    expect((await office.executeTask(TASK)).result).toEqual({ total: 2 })
  })

  it('JSON in a code block will do', async () => {
    const office = officeOf(agent('Boss', ['Here:\n```json\n{"total": 3}\n```']), [], { resultSchema })
    expect((await office.executeTask(TASK)).result).toEqual({ total: 3 })
  })

  it('prose gets two reminders that repeat the task, and then fails until it is resumed', async () => {
    const manager = agent('Boss', ['Three', 'Three', 'Three', submitting({ total: 3 })], { contextWindow: 1 })
    const office = officeOf(manager, [], { resultSchema })
    const failed = await office.executeTask(TASK)
    expect(failed).toMatchObject({
      status: 'failed',
      content: 'Three',
      error: { message: expect.stringContaining('in prose') },
    })
    expect((await office.resume(failed.taskId)).result).toEqual({ total: 3 })
    for (const request of requestsOf(manager)) expect(JSON.stringify(request.messages)).toContain(TASK.description)
  })

  it('reminders count towards maxIterations', async () => {
    const manager = agent('Boss', [calling('a'), 'Three', ...Array(9).fill(calling('a'))], { maxIterations: 3 })
    expect((await officeOf(manager, [], { resultSchema }).executeTask(TASK)).status).toBe('max-iterations')
    expect(requestsOf(manager)).toHaveLength(3)
  })

  it('a worker that is called directly is not held to it', async () => {
    const office = officeOf(agent('Boss'), [agent('Clerk', ['Three'])], { resultSchema })
    expect(await office.callWorker('Clerk', { task: 'Count' })).toMatchObject({ success: true, content: 'Three' })
  })
})
