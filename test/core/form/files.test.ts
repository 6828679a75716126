import { asPrivate, inMemory } from 'frontoffice/core'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { eventually, gate } from '../../support/bots.ts'
import { contentOf, photo, textFile } from '../files/samples.ts'
import { filling } from './support.ts'

const KEY = { scope: 'default', id: 'chat' }
const one = z.object({ receipt: z.file() })
const note = (text = 'Paid', name = 'a.txt') => textFile(text, name, 'text/plain')

function tab(schema, memory, options) {
  const onDone = vi.fn()
  const page = filling(schema, { memory, id: KEY.id, onDone, ...options })
  onTestFinished(page.bot.close)
  const saved = () => eventually(() => expect(page.bot.store.getState().isSaved).toBe(true))
  return { ...page, saved, submit: () => page.bot.skill().submit(), output: () => onDone.mock.calls[0][0], onDone }
}

/** A store that tells which files it holds. */
function watchedMemory() {
  const memory = inMemory()
  const ids = new Set()
  const append = (key, expected, change) => {
    for (const id of Object.keys(change.images)) ids.add(id)
    return memory.append(key, expected, change)
  }
  const held = async () => Object.values(await memory.loadImages(KEY, [...ids])).map(atob)
  return { ...memory, append, held }
}

describe('zod’s checks', () => {
  const receipt = z.file().min(3).max(2000).mime(['application/pdf', 'text/csv'])

  test.each([
    [textFile('a'.repeat(2001), 'a.csv'), 'Choose a file of at most 2 kB.'],
    [textFile('a', 'a.csv'), 'Choose a file of at least 3 bytes.'],
    [photo(), 'Choose another kind of file: PDF, CSV.'],
    [textFile('', 'a.csv'), 'This file is empty.'],
    [textFile(new Uint8Array(20_000_001), 'a.csv'), expect.stringContaining('20 MB at most')],
    ['a.csv', 'Choose one file.'],
    [textFile('a,b', 'a.csv', 'application/vnd.ms-excel'), undefined],
  ])('case %#', async (file, error) => {
    const { field, bot, state } = filling(z.object({ receipt }))
    field('receipt').onChange(file)
    await bot
      .skill()
      .submit()
      .catch(() => {})
    expect([field('receipt').error, !!state().receipt]).toEqual([error, !error])
  })

  test('a refinement can read the file', async () => {
    const signed = z.file().refine(async (file) => (await file.text()).includes('Ada'), 'Sign it.')
    const { bot } = filling(z.object({ signed }))
    await expect(bot.skill().updateState({ signed: note('Bo') })).rejects.toThrow('Sign it.')
    await bot.skill().updateState({ signed: note('Ada') })
  })
})

describe('a file from the chat', () => {
  test('is named by the model, and is stored once, even after its message has gone', async () => {
    const memory = watchedMemory()
    const first = tab(one, memory)
    await first.bot.sendMessage({ files: [note()] })
    expect(first.sent()).toContain('Files attached in the chat')
    expect(await first.model({ receipt: 'A.txt' })).toContain('Saved.')
    await first.bot.clearMessageHistory()
    await first.bot.close()
    expect(await memory.held()).toEqual(['Paid'])
    const second = tab(one, memory)
    await second.submit()
    expect(await contentOf(second.output().receipt)).toEqual(['a.txt', 'text/plain', 'Paid'])
  })

  test.each([['b.txt'], [{ fileId: 'x', name: 'a.txt', type: 'text/plain', size: 4 }]])(
    'cannot be made up: %j',
    async (receipt) => {
      const { bot, model, state } = filling(one)
      await bot.sendMessage({ files: [note()] })
      expect(await model({ receipt })).toContain('No file of that name is attached')
      expect(state()).toEqual({})
    },
  )

  test('joins a list that has a chosen file, and an edit takes it out again', async () => {
    const { bot, field, model, state, sent } = filling(z.object({ papers: z.array(z.file()) }))
    const chosen = note('Mine', 'mine.txt')
    field('papers').onChange([chosen])
    field('papers').commit()
    await bot.sendMessage({ files: [photo()] })
    await model({ papers: ['mine.txt', 'card.png'] })
    expect(state().papers.map(({ name, size }) => [name, size])).toEqual([
      ['mine.txt', 4],
      ['card.png', photo().size],
    ])
    expect(sent()).not.toContain('fileId')
    await bot.editMessage(bot.store.getState().messages[0].id, 'Never mind')
    expect(state().papers).toHaveLength(1)
    expect(state().papers[0]).toBe(chosen)
  })
})

describe('a chosen file', () => {
  test('reaches onDone after a reload, in a list’s rows too, even if its bytes come late', async () => {
    const schema = z.object({ costs: z.array(z.object({ what: z.string(), receipt: z.file().min(2) })) })
    const memory = inMemory()
    const first = tab(schema, memory)
    await first.bot.skill().updateState({ costs: [{ what: 'Taxi', receipt: note() }] })
    await first.bot.close()
    const slow = gate()
    const second = tab(schema, {
      ...memory,
      loadImages: (...args) => slow.promise.then(() => memory.loadImages(...args)),
    })
    const submitting = second.submit()
    await eventually(() => expect(second.field('costs').value).toMatchObject([{ receipt: { name: 'a.txt', size: 4 } }]))
    expect([second.field('costs').error, second.onDone.mock.calls]).toEqual([undefined, []])
    slow.open()
    await submitting
    expect(second.output().costs[0].receipt).toBeInstanceOf(File)
    expect(await second.output().costs[0].receipt.text()).toBe('Paid')
  })

  test('whose bytes were lost is asked for again, and is never submitted empty', async () => {
    const memory = inMemory()
    const first = tab(one, memory)
    await first.bot.skill().updateState({ receipt: note() })
    await first.bot.close()
    const second = tab(one, { ...memory, loadImages: async () => ({}) })
    await expect(second.submit()).rejects.toThrow('Choose it again')
    expect(second.field('receipt').error).toContain('Choose it again')
    second.field('receipt').onChange(note('Again'))
    await second.submit()
    expect(await second.output().receipt.text()).toBe('Again')
  })

  test('follows in a second tab, can be undone there, and leaves the store with the record', async () => {
    const memory = watchedMemory()
    const [first, second] = [tab(one, memory), tab(one, memory)]
    await Promise.all([first.bot.ready, second.bot.ready])
    const shows = (page, text) => eventually(async () => expect(await page.state().receipt.text()).toBe(text))
    for (const text of ['One', 'Two', 'Six']) await first.bot.skill().updateState({ receipt: note(text) })
    await shows(second, 'Six')
    expect((await memory.held()).sort()).toEqual(['Six', 'Two'])
    second.field('receipt').undo()
    await shows(first, 'Two')
    await first.bot.skill().reset()
    await eventually(async () => expect(await memory.held()).toEqual([]))
  })

  test('is in a skill’s snapshot', async () => {
    const [first, second] = [filling(one), filling(one)]
    await first.bot.skill().updateState({ receipt: note() })
    second.bot.skill().unserialize(first.bot.skill().serialize())
    expect(await second.state().receipt.text()).toBe('Paid')
  })

  test('in place of another gives onDone another key', async () => {
    const keys = []
    const onDone = (_, { key }) => keys.push(key) && Promise.reject(new Error('No.'))
    const { bot } = filling(one, { onDone })
    for (const name of ['a.txt', 'b.txt']) {
      await bot.skill().updateState({ receipt: note('Paid', name) })
      await bot
        .skill()
        .submit()
        .catch(() => {})
    }
    expect(new Set(keys).size).toBe(2)
  })
})

test.each([true, false])('a private file is never sent, and is stored only if persist is %s', async (persist) => {
  const memory = watchedMemory()
  const page = tab(z.object({ passport: asPrivate(z.file(), { persist }) }), memory)
  await page.bot.skill().updateState({ passport: note('X1234567', 'ada-passport.txt') })
  await page.bot.sendMessage({ files: [note('Other', 'other.txt')] })
  expect(await page.model({ passport: 'other.txt' })).toContain('This is private')
  await page.submit()
  await page.saved()
  expect(await page.output().passport.text()).toBe('X1234567')
  expect(page.sent()).not.toMatch(/ada-passport|X1234567/)
  expect((await memory.held()).includes('X1234567')).toBe(persist)
  expect(JSON.stringify(page.bot.serialize()).includes('ada-passport')).toBe(persist)
})
