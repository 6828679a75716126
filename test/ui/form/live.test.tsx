import { act, render, screen, waitFor, within } from '@testing-library/react'
import { FormProgress, inMemory, StateForm } from 'frontoffice'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { filling, skillOf } from '../../core/form/support.ts'
import { gate } from '../../support/bots.ts'
import { announcements, fieldOf, show, user } from './support.tsx'

const { getByLabelText, getByRole, getByText, findByText } = screen
const schema = z.object({ name: z.string(), age: z.int() })
const state = { name: 'Ada', age: 36 }
const submit = () => user.click(getByRole('button', { name: 'Submit' }))

test('fields fill while the call streams, and are announced once, when it has landed', async () => {
  const job = show(schema)
  await job.during({ state }, async () => {
    await waitFor(() => expect(getByLabelText('Age')).toHaveValue('36'))
    expect([fieldOf(getByLabelText('Age')).dataset.state, announcements()]).toEqual(['streaming', []])
  })
  await user.type(getByLabelText('Name'), ' L{Enter}')
  expect(announcements()).toEqual(['Filled in: Name, Age.'])
})

test('what was filled before the form appeared is not announced', async () => {
  const job = filling(schema)
  await job.model(state)
  render(<StateForm bot={job.bot} />)
  expect(announcements()).toEqual([])
})

test('a field says who set it, and undo hands focus back to it', async () => {
  const job = show(schema)
  await job.model(state)
  const input = getByLabelText('Name')
  expect(fieldOf(input)).toHaveTextContent('Assistant')
  await user.type(input, ' L{Tab}')
  expect(fieldOf(input)).toHaveTextContent('You')
  expect(getByRole('button', { name: 'Undo', description: 'Name' })).toHaveFocus()
  await user.keyboard('{Enter}')
  expect([input.value, document.activeElement]).toEqual(['Ada', input])
})

test.each([
  ['Accept', 'Ada'],
  ['Dismiss', 'Bo'],
])('%s settles a suggestion', async (name, value) => {
  const job = show(schema)
  await user.type(getByLabelText('Name'), 'Bo')
  await job.model(state)
  expect(fieldOf(getByLabelText('Name'))).toHaveTextContent('The assistant suggests Ada')
  expect(announcements()).toEqual(['Filled in: Age.', 'New suggestion for: Name.'])
  await user.click(getByRole('button', { name }))
  expect([getByLabelText('Name').value, screen.queryByRole('button', { name })]).toEqual([value, null])
})

test('a suggested list is put in words', async () => {
  const row = z.object({ size: z.enum(['extra_large']), isHot: z.boolean() })
  const job = show(z.object({ drinks: z.array(row) }))
  await user.click(getByRole('button', { name: 'Add' }))
  await job.model({ drinks: [true, false].map((isHot) => ({ size: 'extra_large', isHot })) })
  expect(getByText('Extra large, Yes; Extra large, No')).toBeVisible()
})

test('a field that unmounts while it has focus commits its draft and is released', async () => {
  const job = show(schema)
  await user.type(getByLabelText('Name'), 'Bo')
  job.page.unmount()
  expect(job.state()).toEqual({ name: 'Bo' })
  await job.model(state)
  expect(job.state()).toEqual(state)
})

test('a draft stays with its skill when another takes the form’s place', async () => {
  const job = show(schema)
  const first = job.bot.skill()
  await user.type(getByLabelText('Name'), 'Bo')
  await act(() => job.bot.setSkill(skillOf(schema, { name: 'other' })))
  expect([getByLabelText('Name').value, first.getState()]).toEqual(['', { name: 'Bo' }])
})

test('progress names what is still needed', async () => {
  const job = filling(z.object({ a: z.int(), b: z.int(), c: z.int(), d: z.int(), e: z.int(), f: z.int().optional() }))
  const { container } = render(<FormProgress bot={job.bot} />)
  expect(container).toHaveTextContent('0 of 5 Still needed: A, B, C and 2 more')
  await act(() => job.model({ a: 1, b: 1, c: 1, d: 1, e: 1 }))
  expect(container).toHaveTextContent('5 of 5 Ready to submit')
  await act(() => job.form().submit())
  expect(container).toHaveTextContent('Submitted')
})

test('Submit goes to the first problem, and the bot has no error for it', async () => {
  const job = show(schema, { state: { name: 'Ada' } })
  await submit()
  await waitFor(() => expect(getByLabelText('Age')).toHaveFocus())
  expect(getByLabelText('Age')).toHaveAccessibleDescription('This is still needed.')
  expect(job.bot.store.getState().error).toBeUndefined()
})

test('a problem of the whole form is shown and focused, and the form is not called ready', async () => {
  show(
    schema.refine(({ age }) => age < 18, 'Children only'),
    { state },
  )
  await submit()
  await waitFor(() => expect(getByText('Children only')).toHaveFocus())
  expect(screen.queryByText('Ready to submit')).toBeNull()
})

test('the form locks while it is submitted, opens again on a rejection, and ends as done', async () => {
  const held = gate()
  const onDone = vi.fn().mockReturnValueOnce(held.promise)
  show(schema, { state, onDone })
  await submit()
  await user.click(await findByText('Submitting…'))
  expect(getByLabelText('Name')).toBeDisabled()
  held.fail(new Error('Fully booked.'))
  await waitFor(() => expect(getByText('Not submitted. Fully booked.')).toHaveFocus())
  expect(getByLabelText('Name')).toBeEnabled()
  await submit()
  await waitFor(() => expect(announcements()).toEqual(['Submitted']))
  expect(getByLabelText('Name')).toBeDisabled()
  expect(onDone).toHaveBeenCalledTimes(2)
})

test('a skill that is not active can be shown, and a bot with no form shows none', () => {
  const { bot } = filling(undefined)
  expect(render(<StateForm bot={bot} />).container.querySelector('form')).toBeNull()
  const { container } = render(<StateForm bot={bot} skill={skillOf(schema, { name: 'later' })} />)
  expect(within(container).getByLabelText('Age')).toBeVisible()
})

test('it loads a saved bot that nothing else has opened', async () => {
  const place = { id: 'one', memory: inMemory() }
  const before = filling(schema, place)
  await before.bot.skill().updateState(state)
  await before.bot.close()
  show(schema, place)
  await waitFor(() => expect(getByLabelText('Name')).toHaveValue('Ada'))
})
