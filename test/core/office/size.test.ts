import { inMemory } from 'frontoffice/core'
import { expect, it, vi } from 'vitest'
import { agent, assignmentIn, delegating, officeOf, requestsOf, statusesOf, TASK, thenAnswer } from './support.ts'

const numbers = (length) => Array.from({ length }, (_, index) => `${index}`)

it('has 400 workers work on one task, and stores them all', async () => {
  const workers = numbers(400).map((number) => agent(`w${number}`, [{ text: number, usage: { input: 1, output: 1 } }]))
  const manager = agent('Boss', thenAnswer(delegating(...workers.map(({ name }) => name))))
  const memory = inMemory()
  const subscribe = vi.spyOn(memory, 'subscribe')
  const office = officeOf(manager, workers, { concurrency: 400, memory })
  expect(await office.executeTask(TASK)).toMatchObject({ content: numbers(400).join(' + '), usage: { input: 400 } })
  expect(statusesOf(office)).toEqual(Array(400).fill('complete'))
  expect((await office.getMemory().getStats()).conversations).toBe(401)
  expect(subscribe).toHaveBeenCalledOnce()
}, 120_000)

it('does 1,000 tasks, keeps the latest 50 open, and still finds the first', async () => {
  const manager = agent('Boss', (request) => thenAnswer(delegating(['echo', assignmentIn(request)]))(request))
  const office = officeOf(manager, [agent('Echo', assignmentIn)], { memory: inMemory() })
  await office.ready
  const results = await Promise.all(numbers(1000).map((title) => office.executeTask({ title, description: title })))

  expect(results.map(({ content }) => content)).toEqual(numbers(1000))
  expect(office.store.getState().tasks).toHaveLength(50)
  expect((await office.getMemory().getStats()).conversations).toBe(2000)
  expect((await office.resume(results[0].taskId)).content).toBe('0')
  expect(requestsOf(manager)).toHaveLength(2000)
}, 120_000)

it('can resume 1,000 stopped tasks without a memory', async () => {
  const office = officeOf(agent('Boss', assignmentIn))
  const running = numbers(1000).map((title) => office.executeTask({ title, description: title }))
  office.stop()
  const resumed = await Promise.all((await Promise.all(running)).map(({ taskId }) => office.resume(taskId)))
  expect(resumed.map(({ content }) => content)).toEqual(numbers(1000))
}, 120_000)
