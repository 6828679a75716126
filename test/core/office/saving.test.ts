import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { createOffice, inMemory } from 'frontoffice/core'
import { describe, expect, it, vi } from 'vitest'
import { calling, eventually, gate, never, toolThat } from '../../support/bots.ts'
import {
  agent,
  delegating,
  officeOf,
  pagesOn,
  requestsOf,
  resultsIn,
  statusesOf,
  TASK,
  taskOf,
  thenAnswer,
} from './support.ts'

const boss = () => agent('Boss', thenAnswer(delegating('clerk', 'writer')))
const team = (writing = ['Text']) => [agent('Clerk', ['Facts']), agent('Writer', writing)]

/** Crashes a page when the clerk has finished and the writer has not. */
async function crashHalfway(openPage) {
  const memory = openPage()
  const office = createOffice({ manager: boss(), workers: team([{ until: never }]), memory })
  office.executeTask({ ...TASK, id: 't' })
  await eventually(() => expect(statusesOf(office)).toEqual(['complete', 'running']))
  await eventually(() => expect(taskOf(office).delegations[0].store.getState().isSaved).toBe(true))
  memory.crash()
}

describe('memory', () => {
  it('holds every task and delegation whole, within the scope, and answers every filter', async () => {
    const memory = inMemory()
    const office = officeOf(boss(), team(), { memory, scope: 'u1' })
    await office.executeTask(TASK)
    await officeOf(boss(), team(), { memory, scope: 'u2' }).executeTask(TASK)
    const { queryConversations, getConversation, getStats } = office.getMemory()
    const names = async (query) => (await queryConversations(query)).map(({ agentName }) => agentName).sort()

    const [task] = await queryConversations({ agentType: 'manager' })
    const [delegation] = await queryConversations({ agentName: 'Clerk' })
    expect([task, delegation]).toMatchObject([
      { title: 'Report', messageCount: 3 },
      { agentType: 'worker', parentId: task.id },
    ])
    expect((await getConversation(delegation.id)).messages.map(({ text }) => text)).toEqual(['Work for clerk', 'Facts'])
    expect(await names({ scope: 'u2', startDate: task.createdAt, endDate: new Date() })).toEqual([
      'Boss',
      'Clerk',
      'Writer',
    ])
    expect(await names({ startDate: Date.now() + 1000 })).toEqual([])
    expect(await names({ endDate: task.createdAt - 1 })).toEqual([])
    expect(await queryConversations({ limit: 1, offset: 1 })).toEqual([(await queryConversations())[1]])
    expect(await getStats()).toEqual({ conversations: 3, messages: 7, oldest: task.createdAt, newest: task.updatedAt })
  })

  it('shows an office its own tasks only', async () => {
    const memory = inMemory()
    await officeOf(boss(), team(), { memory, id: 'a' }).executeTask(TASK)
    const offices = [{ id: 'a' }, { id: 'a/b' }, { id: 'a', scope: 'other' }].map((key) =>
      officeOf(boss(), team(), { memory, ...key }),
    )
    await Promise.all(offices.map(({ ready }) => ready))
    expect(offices.map(statusesOf)).toEqual([['complete', 'complete'], undefined, undefined])
  })

  it('is not written to by reading, stopping or resuming what is not there to stop or resume', async () => {
    const memory = inMemory()
    await officeOf(boss(), team(), { memory }).executeTask({ ...TASK, id: 't' })
    const append = vi.spyOn(memory, 'append')
    const office = officeOf(boss(), team(), { memory })
    await office.ready
    office.stop()
    expect((await office.resume('t')).content).toBe('Facts + Text')
    await office.resume('nothing')
    const loading = office.executeTask({ ...TASK, id: 'new' })
    office.stop('new')
    expect((await loading).status).toBe('stopped')
    await office.close()
    expect(append).not.toHaveBeenCalled()
  })

  it('that fails does not fail a new task, which says that it is not saved', async () => {
    const office = officeOf(boss(), team(), {
      memory: { ...inMemory(), append: () => Promise.reject(new Error('Disk full')) },
    })
    expect((await office.executeTask(TASK)).content).toBe('Facts + Text')
    expect(office.store.getState().saveError.message).toBe('Disk full')
  })

  it('that is purged as a task begins ends that task too', async () => {
    const [memory, held, manager] = [inMemory(), gate(), boss()]
    const load = vi.fn((key) => held.promise.then(() => memory.load(key)))
    const office = officeOf(manager, team(), { memory: { ...memory, load } })
    const running = office.executeTask(TASK)
    await eventually(() => expect(load).toHaveBeenCalled())
    await memory.purge('default')
    held.open()
    expect((await running).status).toBe('interrupted')
    await office.close()
    expect([requestsOf(manager), await memory.queryConversations()]).toEqual([[], []])
  })

  it('that is purged ends the tasks in it, and none of them comes back', async () => {
    const memory = inMemory()
    const office = officeOf(boss(), team([{ text: 'Private', until: never }]), { memory })
    const running = office.executeTask(TASK)
    await eventually(() => expect(statusesOf(office)).toEqual(['complete', 'running']))
    await memory.purge('default')
    expect((await running).success).toBe(false)
    await eventually(() => expect(office.store.getState().tasks).toEqual([]))
    await office.close()
    expect(await memory.queryConversations()).toEqual([])
  })
})

describe('after a reload', () => {
  it('a task is interrupted, and resumes without asking finished workers again', async () => {
    const openPage = pagesOn(inMemory())
    await crashHalfway(openPage)
    const [manager, workers] = [boss(), team()]
    const office = officeOf(manager, workers, { memory: openPage() })
    await office.ready

    expect([taskOf(office).status, statusesOf(office)]).toEqual(['interrupted', ['complete', 'interrupted']])
    expect(taskOf(office).lead.stints).toEqual([{ start: expect.any(Number), end: expect.any(Number) }])
    expect((await office.resume('t')).content).toBe('Facts + Text')
    expect([manager, ...workers].map((each) => requestsOf(each).length)).toEqual([1, 0, 1])
  })

  it('a tool that was running is not run again, unless the person approves', async () => {
    const openPage = pagesOn(inMemory())
    const pay = vi.fn(() => never)
    const cashier = () => agent('Cashier', () => calling('pay'), { tools: { pay: toolThat(pay) } })
    const memory = openPage()
    createOffice({ manager: agent('Boss', [delegating('cashier')]), workers: [cashier()], memory }).executeTask({
      ...TASK,
      id: 't',
    })
    await eventually(() => expect(pay).toHaveBeenCalled())
    memory.crash()

    const worker = cashier()
    const office = officeOf(agent('Boss'), [worker], { memory: openPage() })
    office.resume('t')
    await eventually(() => expect(office.getApprovals()).toMatchObject([{ name: 'pay', awaits: 'repeat' }]))
    expect(resultsIn(requestsOf(worker)[0])).toEqual([expect.stringContaining('may or may not have taken effect')])
    expect(pay).toHaveBeenCalledOnce()
  })

  it.each([
    ['task', /\/t$/],
    ['worker', /\/t\//],
  ])('a %s that cannot be read is not begun again', async (_, unreadable) => {
    const openPage = pagesOn(inMemory())
    await crashHalfway(openPage)
    const page = openPage()
    let isFailing = true
    const load = (key, from) =>
      isFailing && unreadable.test(key.id) ? Promise.reject(new Error('Offline')) : page.load(key, from)
    const workers = team()
    const office = officeOf(boss(), workers, { memory: { ...page, load } })

    expect(await office.executeTask({ ...TASK, id: 't' })).toMatchObject({
      status: 'failed',
      error: { code: 'storage-unavailable' },
    })
    isFailing = false
    expect((await office.resume('t')).content).toBe('Facts + Text')
    expect(workers.map((each) => requestsOf(each).length)).toEqual([0, 1])
  })
})

describe('a second tab', () => {
  async function twoTabs(writer) {
    const openPage = pagesOn(inMemory())
    const idle = [agent('Boss'), agent('Clerk'), agent('Writer')]
    const first = officeOf(boss(), [agent('Clerk', ['Facts']), writer], { memory: openPage() })
    const second = officeOf(idle[0], idle.slice(1), { memory: openPage() })
    await second.ready
    return {
      first,
      second,
      running: first.executeTask({ ...TASK, id: 't' }),
      askedThere: () => idle.flatMap(requestsOf),
    }
  }

  it('follows a task live, and resuming there waits for its result', async () => {
    const held = gate()
    const { second, askedThere } = await twoTabs(agent('Writer', [{ text: 'Text', until: held.promise }]))
    await eventually(() => expect(taskOf(second).delegations[1].store.getState().streaming.text).toBe('Text'))
    expect(statusesOf(second)).toEqual(['complete', 'running'])
    const joined = second.resume('t')
    held.open()
    expect(await joined).toMatchObject({ success: true, content: 'Facts + Text' })
    expect(askedThere()).toEqual([])
  })

  it('can stop it', async () => {
    const { first, second, running } = await twoTabs(agent('Writer', [{ until: never }]))
    await eventually(() => expect(statusesOf(second)).toEqual(['complete', 'running']))
    second.stop()
    expect((await running).status).toBe('stopped')
    for (const tab of [first, second])
      await eventually(() =>
        expect([taskOf(tab).status, statusesOf(tab)]).toEqual(['stopped', ['complete', 'stopped']]),
      )
  })

  it('can approve a call, which runs once, in the first', async () => {
    const send = vi.fn(() => 'Sent')
    const writer = agent('Writer', thenAnswer(calling('send')), {
      tools: { send: toolThat(send, { needsApproval: true }) },
    })
    const { second, running, askedThere } = await twoTabs(writer)
    await second.approve(await eventually(() => second.getApprovals()[0].callId))
    expect((await running).content).toBe('Facts + Sent')
    await eventually(() => expect(taskOf(second).status).toBe('complete'))
    expect([send.mock.calls.length, askedThere()]).toEqual([1, []])
  })

  it('that begins the same task at the same moment does not do it twice', async () => {
    const openPage = pagesOn(inMemory())
    const [manager, workers] = [boss(), team()]
    const tabs = [1, 2].map(() => officeOf(manager, workers, { memory: openPage() }))
    const results = await Promise.all(tabs.map((tab) => tab.executeTask({ ...TASK, id: 't' })))
    expect(results.map(({ content }) => content)).toEqual(['Facts + Text', 'Facts + Text'])
    expect(requestsOf(manager)).toHaveLength(2)
  })
})

describe('closing', () => {
  it('interrupts what runs, saves it, and closes the memory', async () => {
    const memory = inMemory()
    const close = vi.spyOn(memory, 'close')
    const office = officeOf(boss(), team([{ until: never }, 'Text']), { memory })
    const running = office.executeTask({ ...TASK, id: 't' })
    await eventually(() => expect(statusesOf(office)).toEqual(['complete', 'running']))
    await office.close()
    expect([(await running).status, close.mock.calls.length]).toEqual(['interrupted', 1])
    expect((await office.resume('t')).content).toBe('Facts + Text')
    expect(office.store.getState().tasks).toHaveLength(1)
  })

  it('lets a Node process exit, with no warning', async () => {
    const script = fileURLToPath(new URL('./closing-process.ts', import.meta.url))
    const output = await promisify(execFile)(process.execPath, ['--import', 'tsx', script], { timeout: 50_000 })
    expect(output).toEqual({ stdout: 'interrupted\n', stderr: '' })
  }, 60_000)
})
