import { act, renderHook } from '@testing-library/react'
import { useForm } from 'frontoffice'
import { StrictMode } from 'react'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'

const stateSchema = z.object({ name: z.string(), age: z.int() })
const hook = (options, initialProps) =>
  renderHook((props) => useForm(options(props)), { wrapper: StrictMode, initialProps })

test('its actions resolve to whether they worked, and never reject', async () => {
  const onDone = vi.fn().mockRejectedValueOnce(new Error('Down'))
  const { result } = hook(() => ({ stateSchema, onDone }))
  const update = (partial) => act(() => result.current.updateState(partial))
  const submit = () => act(() => result.current.submit())
  expect([await update({ name: 'Ada', age: 'x' }), await update({ nope: 1 }), await submit()]).toEqual([
    false,
    false,
    false,
  ])
  expect([await update({ age: '3' }), await submit(), result.current.submitError.message]).toEqual([
    true,
    false,
    'Down',
  ])
  expect([await submit(), result.current.isDone, result.current.submitError]).toEqual([true, true, undefined])
})

test('a state that arrives late fills the form, until somebody has written in it', () => {
  const { result, rerender } = hook((state) => ({ stateSchema, state }), {})
  rerender({ name: 'Ada' })
  expect(result.current.state).toEqual({ name: 'Ada' })
  act(() => result.current.fields.age.onChange('3'))
  rerender({ name: 'Bo', age: 9 })
  expect([result.current.fields.name.value, result.current.fields.age.value]).toEqual(['Ada', '3'])
})

test('a schema written inline keeps the same fields, and its refinements see the latest props', async () => {
  const { result, rerender } = hook(
    (limit) => ({ stateSchema: z.object({ age: z.int().refine((age) => age < limit) }) }),
    5,
  )
  const { age } = result.current.fields
  rerender(50)
  expect(result.current.fields.age).toBe(age)
  expect(await act(() => result.current.updateState({ age: 20 }))).toBe(true)
})

test('when the schema changes shape, values that no longer fit become drafts', async () => {
  const { result, rerender } = hook(
    (slots) => ({ stateSchema: z.object({ name: z.string(), slot: z.enum(slots) }) }),
    ['a', 'b'],
  )
  await act(() => result.current.updateState({ name: 'Ada', slot: 'b' }))
  await act(async () => rerender(['a', 'c']))
  expect(result.current.state).toEqual({ name: 'Ada' })
  expect(result.current.fields.slot).toMatchObject({ value: 'b', issues: [{ code: 'not-a-choice' }] })
})

test('a mistake in the options throws at once and names the fix', () => {
  expect(() => hook(() => ({}))).toThrow('stateSchema')
  expect(() => hook(() => ({ stateSchema, onSubmit() {} }))).toThrow(/no option "onSubmit".*onDone/)
})
