import { act, render, screen, waitFor } from '@testing-library/react'
import { StateForm } from 'frontoffice'
import { memo, StrictMode, useState } from 'react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { formStrings } from '../../../src/ui/form/strings.ts'
import { show, user } from './support.tsx'

const { getByLabelText, getByRole } = screen

const Plain = ({ inputProps, value, onChange, ...rest }) => (
  <input {...inputProps} title={rest.mark} value={value ?? ''} onChange={(event) => onChange(event.target.value)} />
)

test('it works alone, with everything written inline', async () => {
  const onDone = vi.fn()
  function Page() {
    const [last, setLast] = useState('')
    return (
      <StateForm
        stateSchema={z.object({ name: z.string(), age: z.int() })}
        state={{ age: 3 }}
        fields={{ name: (props) => <Plain {...props} mark={last} /> }}
        onUpdate={({ state }) => setLast(state.name)}
        onDone={(output) => onDone(output, last)}
      />
    )
  }
  render(<Page />, { wrapper: StrictMode })
  await user.type(getByLabelText('Name'), 'Ada{Enter} L{Enter}')
  expect(getByLabelText('Name')).toHaveAttribute('title', 'Ada L')
  await user.click(getByRole('button', { name: 'Submit' }))
  await waitFor(() => expect(onDone.mock.calls).toEqual([[{ name: 'Ada L', age: 3 }, 'Ada L']]))
})

test('a control is replaced by name before kind, in rows too, and keeps its frame', async () => {
  const fields = {
    number: memo((props) => <Plain {...props} mark="kind" />),
    'guests.age': (props) => <Plain {...props} mark="name" />,
  }
  const schema = z.object({ nights: z.int(), guests: z.array(z.object({ age: z.int() })) })
  const job = show(schema, { props: { fields }, state: { guests: [{}] } })
  expect([getByLabelText('Nights').title, getByLabelText('Age').title]).toEqual(['kind', 'name'])
  await user.type(getByLabelText('Nights'), 'x')
  await user.type(getByLabelText('Age'), '7{Enter}')
  expect(getByLabelText('Nights')).toHaveAccessibleDescription(/Enter a number/)
  expect(job.state()).toEqual({ guests: [{ age: 7 }] })
})

test('a whole list can be replaced', () => {
  const schema = z.object({ rows: z.array(z.string()), other: z.string() })
  show(schema, { props: { fields: { rows: ({ value }) => <p>{value.length} rows</p> } }, state: { rows: ['a'] } })
  expect([screen.getByText('1 rows').tagName, getByLabelText('Other').tagName]).toEqual(['P', 'INPUT'])
})

function counting() {
  const rendered = []
  const text = (props) => {
    rendered.push(props.path)
    return <Plain {...props} />
  }
  return { rendered, fields: { text } }
}

test('a keystroke in a form of 200 fields renders one', async () => {
  const { rendered, fields } = counting()
  const shape = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`f${index}`, z.string()]))
  const { container } = render(<StateForm stateSchema={z.object(shape)} fields={fields} strings={{ undo: 'Back' }} />)
  await user.click(container.querySelector('[data-path="f7"] input'))
  rendered.length = 0
  await user.keyboard('a')
  expect(rendered).toEqual(['f7'])
})

test('a keystroke in a list of 200 rows renders one cell', async () => {
  const { rendered, fields } = counting()
  const stateSchema = z.object({ rows: z.array(z.object({ a: z.string(), b: z.string() })) })
  const { container } = render(
    <StateForm {...{ stateSchema, fields }} state={{ rows: Array(200).fill({ a: 'a', b: 'b' }) }} />,
  )
  await user.click(container.querySelector('[data-path="rows.7.b"] input'))
  rendered.length = 0
  await user.keyboard('a')
  expect(rendered).toEqual(['rows.7.b'])
})

test('every word of the form’s own can be translated', async () => {
  const { problems, ...words } = formStrings
  const strings = {
    ...Object.fromEntries(
      Object.entries(words).map(([key, own]) => [key, typeof own === 'string' ? '字' : () => '字']),
    ),
    problems: { required: '要', 'not-a-number': '数' },
  }
  const titled = (schema) => schema.meta({ title: '題' })
  const schema = z.object({
    a: titled(z.int()),
    b: titled(z.boolean().optional()),
    c: titled(z.literal([1, 2])),
    d: titled(z.array(z.int())),
    e: z.int().meta({ title: '題', private: true }),
  })
  const job = show(schema, { props: { strings } })
  await user.type(screen.getAllByRole('textbox')[0], 'x')
  await job.model({ a: 1, b: true, d: [1] })
  await user.click(job.page.container.querySelector('[data-variant="primary"]'))
  await screen.findByText('数')
  const labels = [...document.querySelectorAll('[aria-label]')].map((button) => button.getAttribute('aria-label'))
  expect((document.body.textContent + labels).match(/[a-z]+/gi)).toBeNull()
  expect(screen.getAllByText('要')).toHaveLength(2)
})

test('it takes a class, a style and a theme', () => {
  const { page } = show(z.object({ a: z.int() }), { props: { className: 'mine', style: { width: 9 }, theme: 'dark' } })
  const root = page.container.firstChild
  expect([root.classList.contains('mine'), root.style.width, root.dataset.theme]).toEqual([true, '9px', 'dark'])
})

test('it renders on a server, and hydrates onto another clock without a complaint', async () => {
  const form = <StateForm stateSchema={z.object({ at: z.iso.datetime() })} state={{ at: '2027-03-04T23:30:00Z' }} />
  const complaints = vi.spyOn(console, 'error')
  const container = document.body.appendChild(document.createElement('div'))
  container.innerHTML = renderToString(form)
  expect(getByLabelText('At')).toBeVisible()
  vi.stubEnv('TZ', 'Asia/Tokyo')
  const root = await act(() => hydrateRoot(container, form))
  expect([getByLabelText('At').value, complaints.mock.calls]).toEqual(['2027-03-05T08:30', []])
  act(() => root.unmount())
  vi.unstubAllEnvs()
})
