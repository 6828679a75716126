import { zodResolver } from '@hookform/resolvers/zod'
import { act, render, renderHook, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { inMemory } from 'frontoffice'
import { useAssistedForm } from 'frontoffice/react-hook-form'
import { useEffect } from 'react'
import { useFieldArray, useForm } from 'react-hook-form'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { skillOf } from '../../core/form/support.ts'
import { scriptedBot } from '../../support/bots.ts'

const schema = z.object({
  name: z.string().min(1, 'Name it.'),
  day: z.date(),
  tags: z.array(z.enum(['a', 'b'])),
  isUrgent: z.boolean(),
})

async function open() {
  const skill = skillOf(schema)
  const { bot, adapter } = scriptedBot(() => 'Sorry.', { id: 'own', memory: inMemory() })
  const onValid = vi.fn()
  function App() {
    const form = useForm({ resolver: zodResolver(schema), defaultValues: { name: '', tags: [], isUrgent: false } })
    useAssistedForm(bot, skill, form)
    const { errors, isDirty } = form.formState
    return (
      <form onSubmit={form.handleSubmit(onValid)}>
        <input aria-label="Name" {...form.register('name')} />
        <input aria-label="Day" type="date" {...form.register('day', { valueAsDate: true })} />
        {['a', 'b'].map((tag) => (
          <input key={tag} aria-label={tag} type="checkbox" value={tag} {...form.register('tags')} />
        ))}
        <input aria-label="Urgent" type="checkbox" {...form.register('isUrgent')} />
        <output>{`${errors.name?.message ?? ''}${isDirty ? 'Unsaved.' : ''}`}</output>
        <button type="submit">Save</button>
      </form>
    )
  }
  render(<App />)
  await act(() => bot.ready)
  async function model(state) {
    adapter.add({ state, say: 'Noted.' })
    await act(() => bot.sendMessage('Here'))
  }
  return { bot, model, onValid, save: () => userEvent.click(screen.getByText('Save')) }
}

const FILLED = { name: 'Ada', day: '2027-03-04', tags: ['b'], isUrgent: true }

test('the model’s values make the form dirty, clear its errors, and pass the app’s own submit', async () => {
  const { model, onValid, save } = await open()
  await save()
  expect(screen.getByRole('status')).toHaveTextContent('Name it.')
  await userEvent.click(document.body)
  await model(FILLED)
  expect(screen.getByRole('status').textContent).toBe('Unsaved.')
  expect(screen.getByLabelText('Day')).toHaveValue('2027-03-04')
  expect(screen.getAllByRole('checkbox').map(({ checked }) => checked)).toEqual([false, true, true])
  await save()
  expect(onValid.mock.calls[0][0]).toEqual({ ...FILLED, day: new Date('2027-03-04') })
})

test('radio buttons, ticked numbers and a date-time input show the model’s values, which stay the model’s', async () => {
  const skill = skillOf(
    z.object({
      isInsured: z.boolean(),
      floor: z.literal([1, 2]),
      doors: z.array(z.literal([3, 4])),
      at: z.iso.datetime(),
      rows: z.array(z.object({ isPaid: z.boolean() })),
    }),
  )
  const rows = [{ isPaid: false }, { isPaid: true }]
  const state = { isInsured: false, floor: 2, doors: [4], at: '2027-03-01T10:00', rows }
  const { bot } = scriptedBot([{ state, say: 'Noted.' }])
  let assisted
  function App() {
    const form = useForm({ defaultValues: { isInsured: null, floor: '', doors: [], at: '', rows: [{ isPaid: null }] } })
    const { fields } = useFieldArray({ control: form.control, name: 'rows' })
    assisted = useAssistedForm(bot, skill, form)
    const inputs = (name, type, values) =>
      values.map((value) => <input key={value} type={type} value={value} {...form.register(name)} />)
    return (
      <>
        {inputs('isInsured', 'radio', ['true', 'false'])}
        {inputs('floor', 'radio', ['1', '2'])}
        {inputs('doors', 'checkbox', ['3', '4'])}
        <input aria-label="At" type="datetime-local" {...form.register('at')} />
        {fields.map(({ id }, index) => (
          <p key={id}>{inputs(`rows.${index}.isPaid`, 'radio', ['true', 'false'])}</p>
        ))}
      </>
    )
  }
  const { container } = render(<App />)
  const ticked = () => [...container.querySelectorAll(':checked')].map(({ value }) => value)
  await act(() => bot.sendMessage('Here'))
  expect(ticked()).toEqual(['false', '2', '4', 'false', 'true'])
  expect(screen.getByLabelText('At')).toHaveValue(state.at)
  expect(assisted.state).toEqual({ ...state, at: new Date(state.at).toJSON().replace('.000', '') })
  expect(Object.keys(state).map((key) => assisted.fields[key].setBy)).toEqual(Array(5).fill('model'))
  await act(async () => assisted.fields.floor.undo())
  expect(ticked()).not.toContain('2')
})

test('ticks count at once, as the person’s', async () => {
  const { bot } = await open()
  const updates = []
  bot.skill().on('did-update-state', ({ changed, by }) => updates.push([by, ...changed]))
  for (const name of ['a', 'Urgent']) await userEvent.click(screen.getByLabelText(name))
  expect(bot.skill().getState()).toEqual({ tags: ['a'], isUrgent: true })
  expect(updates).toEqual([
    ['person', 'tags'],
    ['person', 'isUrgent'],
  ])
})

test('what the app has saved in its own way is not brought back by a reload', async () => {
  const { model, save } = await open()
  const isKept = () =>
    window.dispatchEvent(new Event('pagehide')) && JSON.stringify({ ...sessionStorage }).includes('Ada')
  await model(FILLED)
  expect(isKept()).toBe(true)
  await save()
  expect(isKept()).toBe(false)
})

test('what the model fills in after a save is kept for a reload, when the app derives one of its values', async () => {
  const skill = skillOf(z.object({ product: z.string(), price: z.number() }))
  const script = [{ state: { product: 'Desk', price: 200 }, say: 'Noted.' }]
  const { bot } = scriptedBot(script, { id: 'derived', memory: inMemory() })
  const { result } = renderHook(() => {
    const form = useForm({ defaultValues: { product: 'Lamp', price: 30 } })
    useAssistedForm(bot, skill, form)
    useEffect(() => form.watch((_, { name }) => name === 'product' && form.setValue('price', 200)).unsubscribe, [form])
    return form
  })
  await act(() => bot.ready)
  await act(result.current.handleSubmit(() => {}))
  await act(() => bot.sendMessage('A desk instead'))
  window.dispatchEvent(new Event('pagehide'))
  expect(JSON.stringify({ ...sessionStorage })).toContain('Desk')
})

test('wrong arguments, and two forms on one skill, are refused with the fix', () => {
  const { bot } = scriptedBot([])
  const skill = skillOf(schema)
  expect(() => renderHook(() => useAssistedForm(bot, useForm()))).toThrow('pass a bot, a skill and a form')
  expect(() => renderHook(() => useAssistedForm(bot, skill, useForm().control))).toThrow('what useForm returns')
  renderHook(() => useAssistedForm(bot, skill, useForm()))
  expect(() => renderHook(() => useAssistedForm(bot, skill, useForm()))).toThrow('two forms are bound to it')
})

test('filling many fields has react-hook-form copy its values once, and later changes are still heard', async () => {
  const filled = (value) => Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`field${index}`, value]))
  const skill = skillOf(z.object(filled(z.string())))
  const { bot } = scriptedBot([{ state: filled('Ada'), say: 'Noted.' }])
  const { result } = renderHook(() => {
    const form = useForm({ defaultValues: filled('') })
    useAssistedForm(bot, skill, form)
    return form
  })
  const copies = new Set()
  result.current.control._subjects.state.subscribe({ next: ({ values }) => values && copies.add(values) })
  await act(() => bot.sendMessage('Here'))
  expect(result.current.getValues()).toEqual(filled('Ada'))
  expect(copies.size).toBeLessThan(10)
  await act(async () => result.current.setValue('field3', 'Bo'))
  expect(bot.skill(skill).getState().field3).toBe('Bo')
})
