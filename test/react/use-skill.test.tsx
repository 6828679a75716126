import { act, renderHook } from '@testing-library/react'
import { defineSkill, useBot, useSkill } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { StrictMode } from 'react'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { filling, skillOf } from '../core/form/support.ts'
import { scriptedBot } from '../support/bots.ts'

const schema = z.object({ name: z.string(), age: z.int() })

test('a skill written inline keeps its values, and onDone sees the latest props', async () => {
  const adapter = scriptedAdapter([{ state: { name: 'Ada' }, say: 'Hello' }])
  const onDone = vi.fn()
  const { result, rerender } = renderHook(
    (mark) => {
      const skill = defineSkill({
        name: 'inline',
        yourJobIfYouChooseToAcceptItIs: 'to ask',
        stateSchema: z.object({ name: z.string() }),
        onDone: ({ name }) => onDone(name, mark),
      })
      const chat = useBot({ adapter, youAre: 'a helper', skill })
      return { chat, form: useSkill(chat.bot, skill) }
    },
    { wrapper: StrictMode, initialProps: 'first' },
  )
  await act(() => result.current.chat.sendMessage('I am Ada'))
  rerender('second')
  await act(() => result.current.form.submit())
  expect(onDone.mock.calls).toEqual([['Ada', 'second']])
})

test('it follows the active skill, or the one that it is given', async () => {
  const [first, second] = ['first', 'second'].map((name) => skillOf(schema, { name, state: { name } }))
  const { bot } = scriptedBot([], { skills: [first, second] })
  const { result } = renderHook(() =>
    [useSkill(bot), useSkill(bot, first)].map(({ state, isActive }) => [state.name, isActive]),
  )
  await act(() => bot.setSkill(second))
  expect(result.current).toEqual([
    ['second', true],
    ['first', false],
  ])
})

test('what the form shows itself is not the bot’s error', async () => {
  const { bot } = scriptedBot([], { skill: skillOf(schema, { onDone: () => Promise.reject(new Error('Full')) }) })
  const { result } = renderHook(() => useSkill(bot))
  const refused = async (action) => {
    expect(await act(action)).toBe(false)
    expect(bot.store.getState()).toMatchObject({ status: 'idle', error: undefined })
    return result.current
  }
  expect((await refused(result.current.submit)).errors.name).toBe('This is still needed.')
  expect((await refused(() => result.current.updateState({ name: 'Ada', age: 'old' }))).errors).toHaveProperty('age')
  await act(() => result.current.updateState({ age: 3 }))
  expect((await refused(result.current.submit)).submitError.message).toBe('Full')
})

test('a failure that no field can show sets the bot’s error, and the next success clears it', async () => {
  const { bot } = filling(schema)
  const { result } = renderHook(() => useSkill(bot))
  expect(await act(() => result.current.updateState({ nmae: 'Ada' }))).toBe(false)
  expect(bot.store.getState().error.message).toContain('nmae')
  await act(() => result.current.updateState({ name: 'Ada' }))
  expect(bot.store.getState().error).toBeUndefined()
})

test('a skill with no schema fills the bot’s own form, which is locked once it is done', async () => {
  const onDone = vi.fn()
  const { bot } = scriptedBot([], { stateSchema: schema, skill: skillOf(undefined, { onDone }) })
  const { result } = renderHook(() => useSkill(bot))
  await act(() => result.current.updateState({ name: 'Ada', age: 3 }))
  await act(() => result.current.submit())
  act(() => result.current.fields.name.onChange('Bo'))
  expect(onDone.mock.calls[0][0]).toEqual({ name: 'Ada', age: 3 })
  expect(result.current).toMatchObject({ isDone: true, fields: { name: { value: 'Ada', isLocked: true } } })
})

test('it does not render while plain text streams', async () => {
  const { bot } = scriptedBot(['word '.repeat(200)], { skill: skillOf(schema) })
  const render = vi.fn(() => useSkill(bot))
  renderHook(render)
  await act(() => bot.sendMessage('Hello'))
  expect(render).toHaveBeenCalledTimes(1)
})
