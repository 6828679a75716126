import { fireEvent, screen, within } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { show, user } from './support.tsx'

const { getByLabelText, getByRole, getAllByRole, queryByLabelText } = screen
const press = (name, place = document.body) => user.click(within(place).getByRole('button', { name }))

afterEach(() => vi.unstubAllEnvs())

test('text commits on Enter or on leaving, and Enter does not submit', async () => {
  const onDone = vi.fn()
  const job = show(z.object({ name: z.string().meta({ title: 'Your name' }) }), { onDone })
  await user.type(getByLabelText('Your name'), 'Ada')
  expect(job.state()).toEqual({})
  await user.keyboard('{Enter}')
  expect(job.state()).toEqual({ name: 'Ada' })
  await user.keyboard(' L{Tab}')
  expect([job.state(), onDone.mock.calls]).toEqual([{ name: 'Ada L' }, []])
})

test.each([{ isComposing: true }, { keyCode: 229 }])(
  'the Enter that ends a composition (%j) commits nothing',
  async (key) => {
    const job = show(z.object({ name: z.string() }))
    await user.type(getByLabelText('Name'), 'に')
    fireEvent.keyDown(getByLabelText('Name'), { key: 'Enter', ...key })
    expect(job.state()).toEqual({})
  },
)

test('Enter in long text starts a line', async () => {
  const job = show(z.object({ notes: z.string().meta({ multiline: true, placeholder: 'Anything else?' }) }))
  await user.type(screen.getByPlaceholderText('Anything else?'), 'a{Enter}b')
  expect(job.updates).toEqual([])
  await user.tab()
  expect(job.state()).toEqual({ notes: 'a\nb' })
})

test('an error appears when the field is left, with the draft kept, and goes when it is corrected', async () => {
  show(z.object({ email: z.email('Check the address').describe('For the receipt') }))
  const input = getByLabelText('Email')
  await user.type(input, 'ada@')
  expect(input).not.toHaveAttribute('aria-invalid')
  await user.tab()
  expect(input).toHaveValue('ada@')
  expect(input).toHaveAccessibleDescription('Check the address For the receipt')
  await user.type(input, 'example.com{Enter}')
  expect(input).not.toHaveAttribute('aria-invalid')
})

test('a number is shown with the decimal mark that it will be read with', async () => {
  const job = show(z.object({ kilos: z.number() }), { locale: 'de-DE', state: { kilos: 1.23 } })
  await user.type(getByLabelText('Kilos'), '4{Enter}')
  expect([getByLabelText('Kilos').value, job.state()]).toEqual(['1,234', { kilos: 1.234 }])
})

test('a question that is not answered is not a no', async () => {
  const job = show(z.object({ smokes: z.boolean().optional() }))
  expect(within(getByLabelText('Smokes')).queryByRole('radio', { checked: true })).toBeNull()
  await user.click(getByLabelText('No'))
  expect(job.state()).toEqual({ smokes: false })
  await press('Clear')
  expect(job.state()).toEqual({})
})

test('choices are shown by their labels, and commit at once with their own types', async () => {
  const size = z.literal([1, 2]).meta({ labels: { 1: 'Small', 2: 'Large' } })
  const job = show(z.object({ size, toppings: z.array(z.enum(['ham', 'red_onion'])) }))
  await user.selectOptions(getByLabelText('Size'), 'Large')
  for (const label of ['Red onion', 'Ham', 'Red onion']) await user.click(getByLabelText(label))
  expect(job.state()).toEqual({ size: 2, toppings: ['ham'] })
})

test('a draft that a control cannot hold is still shown, and can be corrected', async () => {
  const schema = z.object({ day: z.iso.date(), size: z.enum(['s']), tags: z.array(z.enum(['a'])) })
  const job = show(schema, { state: { day: 'soon', size: 'xl', tags: ['a', 'gone'] } })
  expect([getByLabelText('Day').value, getByLabelText('Size').value]).toEqual(['soon', 'xl'])
  await user.click(getByLabelText('gone'))
  expect(job.state()).toEqual({ tags: ['a'] })
})

test('a moment is shown and read on the person’s clock', async () => {
  vi.stubEnv('TZ', 'Asia/Tokyo')
  const job = show(z.object({ at: z.iso.datetime() }), { state: { at: '2027-03-04T23:30:00Z' } })
  expect(getByLabelText('At')).toHaveValue('2027-03-05T08:30')
  fireEvent.change(getByLabelText('At'), { target: { value: '2027-03-05T09:00' } })
  fireEvent.blur(getByLabelText('At'))
  expect(job.state()).toEqual({ at: '2027-03-05T00:00:00Z' })
})

test('a union shows the fields of its variant, in a group named after it', async () => {
  const pet = z.discriminatedUnion('type', [
    z.object({ type: z.literal('cat'), name: z.string(), lives: z.int() }),
    z.object({ type: z.literal('dog'), name: z.string() }),
  ])
  const job = show(z.object({ pet }))
  await user.selectOptions(within(getByRole('group', { name: 'Pet' })).getByLabelText('Type'), 'Cat')
  await user.type(getByLabelText('Name'), 'Rex')
  await user.type(getByLabelText('Lives'), '9')
  await user.selectOptions(getByLabelText('Type'), 'Dog')
  expect([queryByLabelText('Lives'), job.state()]).toEqual([null, { pet: { type: 'dog', name: 'Rex' } }])
})

test('rows are added with focus in them, and removed', async () => {
  const job = show(z.object({ tags: z.array(z.string()).max(2) }))
  for (const text of ['a', 'b']) {
    await press('Add')
    await user.keyboard(`${text}{Enter}`)
  }
  expect(job.state()).toEqual({ tags: ['a', 'b'] })
  expect(getByRole('button', { name: 'Add' })).toBeDisabled()
  await user.click(getByRole('button', { name: 'Remove', description: 'Tags 1' }))
  expect([job.state(), getByLabelText('Tags 1').value]).toEqual([{ tags: ['b'] }, 'b'])
  expect(getByRole('button', { name: 'Add' })).toHaveFocus()
})

test('an error in a list is shown at its cell, however deep', async () => {
  const room = z.object({ isQuiet: z.boolean(), ages: z.array(z.int()) }).meta({ title: 'Room' })
  const job = show(z.object({ rooms: z.array(room) }), { state: { rooms: [{ ages: [1] }, { ages: [2] }] } })
  const second = getByRole('group', { name: 'Room 2' })
  await user.click(within(second).getByLabelText('Yes'))
  expect(job.state().rooms[1].isQuiet).toBe(true)
  await press('Add', second)
  await user.keyboard('x{Enter}')
  expect(getAllByRole('textbox').filter((input) => input.hasAttribute('aria-invalid'))).toEqual([
    within(second).getByLabelText('Ages 2'),
  ])
  await user.keyboard('{Backspace}3{Enter}')
  expect(job.state().rooms).toEqual([{ ages: [1] }, { isQuiet: true, ages: [2, 3] }])
})

test('private and optional fields are marked, outside their labels', () => {
  show(z.object({ pin: z.string().optional().meta({ private: true }) }))
  expect(getByLabelText('Pin')).toHaveAccessibleDescription('The assistant cannot see this.')
  expect(getByLabelText('Pin').closest('.fo-field')).toHaveTextContent(/Private.*Optional/)
})
