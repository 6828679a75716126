import { act, render, renderHook, screen, waitFor } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { StateForm, useSkill } from 'frontoffice'
import { useState } from 'react'
import { renderToString } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { skillOf } from '../../core/form/support.ts'
import { scriptedBot } from '../../support/bots.ts'

/** `alter` stands for an app that does not take a change as it comes. */
async function owned(shape, initial, { alter = (values) => values, ...options } = {}) {
  const skill = skillOf(z.object(shape), options)
  const { bot, adapter } = scriptedBot(() => 'Sorry.', { locale: 'en-GB' })
  const { result } = renderHook(() => {
    const [values, setValues] = useState(initial)
    const onChange = (next) => setValues((last) => alter(next, last))
    return { values, setValues, form: useSkill(bot, skill, { values, onChange }) }
  })
  await waitFor(() => expect(result.current.form.isActive).toBe(true))
  async function model(state) {
    adapter.add({ state, say: 'Noted.' })
    await act(() => bot.sendMessage('Here'))
  }
  return { bot, result, model, both: () => [result.current.values, result.current.form.state] }
}

test('a message sent on mount waits for the binding’s code, so the model knows the values', async () => {
  const skill = skillOf(z.object({ name: z.string() }))
  const { bot, requests } = scriptedBot(['Hello.'])
  renderHook(() => useSkill(bot, skill, { values: { name: 'Ada' }, onChange() {} }))
  await act(() => bot.sendMessage('Hi'))
  expect(JSON.stringify(requests)).toContain('Form field name')
})

test.each([
  ['refuses', (_, last) => last, 'Ada'],
  ['alters', ({ name }) => ({ name: name.toUpperCase() }), 'BO'],
])('an app that %s a change has the last word', async (_, alter, name) => {
  const { model, both } = await owned({ name: z.string() }, { name: 'Ada' }, { alter })
  await model({ name: 'Bo' })
  expect(both()).toEqual([{ name }, { name }])
})

test('several changes in one group arrive together, and the app’s old values are not touched', async () => {
  const shape = { to: z.object({ town: z.string(), at: z.object({ road: z.string(), flat: z.string() }) }) }
  const at = Object.freeze({ road: '', flat: '', id: 7 })
  const { model, result } = await owned(shape, Object.freeze({ to: Object.freeze({ town: '', at }) }))
  await model({ to: { town: 'York', at: { road: 'Mill Lane', flat: '2b' } } })
  expect(result.current.values).toEqual({ to: { town: 'York', at: { road: 'Mill Lane', flat: '2b', id: 7 } } })
})

test('defaults and the skill’s state fill only what the app leaves empty, and other keys stay', async () => {
  const shape = { a: z.string().default('x'), b: z.string(), c: z.string() }
  const { both } = await owned(shape, { id: 7, a: '', c: 'own' }, { state: { b: 'y', c: 'z' } })
  expect(both()).toEqual([
    { id: 7, a: 'x', b: 'y', c: 'own' },
    { a: 'x', b: 'y', c: 'own' },
  ])
})

test('the app’s text is read as the person’s would be, and is not rewritten', async () => {
  const values = { amount: '1,200', day: '4 March 2027', count: 'twelve' }
  const { both } = await owned({ amount: z.number(), day: z.iso.date(), count: z.number() }, values)
  await waitFor(() => expect(both()).toEqual([values, { amount: 1200, day: '2027-03-04', count: 12 }]))
})

test('a field is emptied, and a date written, the way that the app holds it', async () => {
  const shape = { a: z.number().optional(), b: z.number().optional(), c: z.date(), d: z.date(), e: z.boolean() }
  const { model, result } = await owned(shape, { a: null, b: '', c: null, d: '', e: false })
  await model({ a: 1, b: 2, c: '2027-03-04', d: '2027-03-05', e: true })
  expect(result.current.values).toEqual({ a: 1, b: 2, c: new Date('2027-03-04'), d: '2027-03-05', e: true })
  await act(() => result.current.form.reset())
  expect(result.current.values).toEqual({ a: null, b: '', c: null, d: '', e: false })
  expect(result.current.form.state).toEqual({ e: false })
})

test('an unticked declaration is missing, not wrong', async () => {
  const { result } = await owned({ agrees: z.literal(true) }, { agrees: false })
  expect(result.current.form).toMatchObject({ errors: {}, progress: { remaining: ['agrees'] } })
})

test('a union follows the app’s tag, and leaves the other variant’s values alone', async () => {
  const pay = z.discriminatedUnion('by', [
    z.object({ by: z.literal('card'), last4: z.string() }),
    z.object({ by: z.literal('bank'), iban: z.string() }),
  ])
  const { model, both } = await owned({ pay }, { pay: { by: 'card', last4: '4242', iban: 'AT1' } })
  expect(both()[1]).toEqual({ pay: { by: 'card', last4: '4242' } })
  await model({ pay: { by: 'bank' } })
  expect(both()).toEqual([{ pay: { by: 'bank', last4: '4242', iban: 'AT1' } }, { pay: { by: 'bank', iban: 'AT1' } }])
})

test('the kit’s own form shows and edits the same values', async () => {
  const { bot, both } = await owned({ name: z.string() }, { name: 'Ada' })
  render(<StateForm bot={bot} />)
  await userEvent.type(await screen.findByDisplayValue('Ada'), ' L{Enter}')
  expect(both()).toEqual([{ name: 'Ada L' }, { name: 'Ada L' }])
})

test('a skill that the bot lists is not made active by binding it', async () => {
  const [first, second] = ['first', 'second'].map((name) => skillOf(z.object({ name: z.string() }), { name }))
  const { bot } = scriptedBot([], { skills: [first, second] })
  const values = { name: 'Ada' }
  const { result } = renderHook(() => useSkill(bot, second, { values, onChange() {} }))
  await waitFor(() => expect(result.current).toMatchObject({ state: values, isActive: false }))
})

test('rendering on a server changes nothing', () => {
  const { bot } = scriptedBot([])
  const onChange = vi.fn()
  const skill = skillOf(z.object({ name: z.string().default('Ada') }))
  const App = () => `${useSkill(bot, skill, { values: {}, onChange }).isActive}`
  expect([renderToString(<App />), onChange.mock.calls]).toEqual(['false', []])
})

test.each([
  [z.object({}), { values: {} }, 'pass "onChange" as well'],
  [z.object({}), { value: {}, onChange() {} }, 'there is no option "value"'],
  [z.object({}), { values: undefined, onChange() {} }, 'Pass {} while they load'],
  [undefined, { values: {}, onChange() {} }, 'give the skill a "stateSchema"'],
])('wrong options are refused with the fix (%#)', (schema, options, fix) => {
  const { bot } = scriptedBot([])
  const skill = skillOf(schema)
  expect(() => renderHook(() => useSkill(bot, skill, options))).toThrow(fix)
})
