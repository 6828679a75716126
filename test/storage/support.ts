import { expect, onTestFinished, test, vi } from 'vitest'
import { changeOf } from '../../src/testing/memory-checks.ts'

export { changeOf }

export const keyOf = (id) => ({ scope: 'default', id })

/** Appends at the stored revision, and resolves to the new one. */
export async function save(memory, id, edit = {}) {
  const change = changeOf(edit)
  expect(await memory.append(keyOf(id), (await memory.load(keyOf(id)))?.info.revision, change)).toBe(true)
  return change.info.revision
}

/** For stores that read this process's clock. */
export function testExpiry(create) {
  test('ttl runs from the last save, and leaves nothing behind', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => vi.useRealTimers())
    const memory = create({ ttl: 1000 })
    const revision = await save(memory, 'idle', { messages: [1, 2], images: { a: 'AQID' } })
    await save(memory, 'busy')
    vi.advanceTimersByTime(999)
    await save(memory, 'busy')
    expect(await memory.getStats()).toMatchObject({ conversations: 2 })

    vi.advanceTimersByTime(1)
    expect(await memory.load(keyOf('idle'))).toBeUndefined()
    expect(await memory.loadImages(keyOf('idle'), ['a'])).toEqual({})
    expect(await memory.queryConversations()).toMatchObject([{ id: 'busy' }])
    expect(await memory.append(keyOf('idle'), revision, changeOf())).toBe(false)
    await save(memory, 'idle', { messages: [3] })
    expect(await memory.load(keyOf('idle'))).toMatchObject({ messages: [3] })
    expect(await memory.loadImages(keyOf('idle'), ['a'])).toEqual({})
  })
}
