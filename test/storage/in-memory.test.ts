import { inMemory } from 'frontoffice/core'
import { memoryContract } from 'frontoffice/testing'
import { describe, expect, test, vi } from 'vitest'
import { save, testExpiry } from './support.ts'

for (const { name, run } of memoryContract(inMemory)) test(name, run)
testExpiry(inMemory)

test('evicts nothing by default', async () => {
  const memory = inMemory()
  for (let id = 0; id < 5000; id++) await save(memory, `${id}`)
  expect(await memory.getStats()).toMatchObject({ conversations: 5000 })
})

test('past maxConversations, deletes the one saved longest ago and says so', async () => {
  const memory = inMemory({ maxConversations: 2 })
  const listener = vi.fn()
  memory.subscribe('default', listener)
  for (const id of 'abac') await save(memory, id)
  expect((await memory.queryConversations()).map(({ id }) => id).sort()).toEqual(['a', 'c'])
  expect(listener).toHaveBeenLastCalledWith({ id: 'b' })
})

test.each([{ ttl: 0 }, { ttl: Number.NaN }, { ttl: '1d' }, { maxConversations: -1 }, { max: 5 }])(
  'refuses %o',
  (options) => {
    expect(() => inMemory(options)).toThrow(expect.objectContaining({ code: 'invalid-setup' }))
  },
)

describe('the contract suite fails a store that', () => {
  const faults = {
    'ignores revisions': (memory) => ({
      append: async (key, _, change) => memory.append(key, (await memory.load(key))?.info.revision, change),
    }),
    'ignores `from` when loading': (memory) => ({ load: (key) => memory.load(key) }),
    'purges nothing': () => ({ purge: async () => {} }),
    'ignores `limit`': (memory) => ({
      queryConversations: (query) => memory.queryConversations({ ...query, limit: undefined }),
    }),
  }
  test.each(Object.entries(faults))('%s', async (_, fault) => {
    const checks = memoryContract(() => {
      const memory = inMemory()
      return { ...memory, subscribe: undefined, ...fault(memory) }
    })
    await expect(Promise.all(checks.map(({ run }) => run()))).rejects.toThrow(/^Expected/)
  })
})
