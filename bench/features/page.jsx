// Cases that run in Chromium. Each `prepare` returns the work that is timed, which ends once its result shows.
import { AgentChat, createBot, defineSkill, Markdown, StateForm, useSkill } from 'frontoffice'
import { useAssistedForm } from 'frontoffice/react-hook-form'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import { useFieldArray, useForm } from 'react-hook-form'
import * as z from 'zod'
import { fields, filling, formulas, jobOf, matrix, misspelt, places, ROWS, rows, saying } from './inputs.mjs'

/** A model that writes 50 tokens a second adds this many characters between two updates of the page. */
const UPDATE_CHARACTERS = 10
const UPDATES = 10

const container = document.body.appendChild(document.createElement('div'))
container.style.height = '700px'
let root

const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
const find = (selector) => container.querySelector(selector)

async function until(isMet) {
  const deadline = performance.now() + 120_000
  do {
    await frame()
    if (performance.now() > deadline) throw new Error(`Never met: ${isMet}`)
  } while (!isMet())
}

function show(element, isShown) {
  root.render(element)
  return until(isShown)
}

function type(input, text) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), 'value').set.call(input, text)
  input.dispatchEvent(new InputEvent('input', { bubbles: true }))
}

const botOf = (adapter, skill) => createBot({ adapter, youAre: 'a clerk', locale: 'en-GB', skill })

const CELLS = ['item', 'quantity', 'day']
const Input = (input) => <input style={{ display: 'block' }} {...input} />

function OwnForm({ bot, skill, initial }) {
  const [values, onChange] = useState(initial)
  useSkill(bot, skill, { values, onChange })
  const { items = [], ...rest } = values
  const shown = [...Object.values(rest), ...items.flatMap((row) => CELLS.map((cell) => row[cell]))]
  return shown.map((value, index) => <Input key={index} value={value ?? ''} readOnly />)
}

function HookForm({ bot, skill, initial }) {
  const form = useForm({ defaultValues: initial })
  useAssistedForm(bot, skill, form)
  const list = useFieldArray({ control: form.control, name: 'items' })
  const plain = Object.keys(initial).filter((name) => name !== 'items')
  const cells = list.fields.flatMap(({ id }, row) => CELLS.map((cell) => [id + cell, `items.${row}.${cell}`]))
  return [...plain.map((name) => [name, name]), ...cells].map(([key, name]) => (
    <Input key={key} {...form.register(name)} />
  ))
}

const FORMS = { useSkill: OwnForm, useAssistedForm: HookForm }

const CONTENTS = {
  fields(size) {
    const { shape, values } = fields(size)
    const empty = Object.fromEntries(Object.keys(shape).map((name) => [name, '']))
    return { shape, values, empty, last: Object.values(values).at(-1) }
  },
  rows(size) {
    const items = rows(size)
    return { shape: { items: ROWS }, values: { items }, empty: { items: [] }, last: items.at(-1).day }
  },
}

function boundCases(via, Form, unit, make) {
  const size = unit === 'rows' ? 50 : 200
  function prepare(size, split) {
    const { shape, values, empty, last } = make(size)
    const skill = defineSkill(jobOf(shape))
    const bot = botOf(filling(values, split), skill)
    const formWith = (initial) => <Form bot={bot} skill={skill} initial={initial} />
    const isFilled = () => container.lastChild?.value === last && Object.keys(bot.skill(skill).getState()).length
    return { bot, filled: formWith(values), empty: formWith(empty), isFilled }
  }
  function mount(size) {
    const { filled, isFilled } = prepare(size)
    return () => show(filled, isFilled)
  }
  async function fill(size) {
    const { bot, empty, isFilled } = prepare(size)
    await show(empty, () => true)
    return () => bot.sendMessage('Go').then(() => until(isFilled))
  }
  async function endOfFill(size) {
    const [paused, resumed] = [Promise.withResolvers(), Promise.withResolvers()]
    const changeOfStore = () => new Promise((resolve) => bot.store.subscribe(resolve))
    const { bot, empty, isFilled } = prepare(size, async function* (json) {
      const rest = json.length - UPDATES * UPDATE_CHARACTERS
      yield json.slice(0, rest)
      await until(() => container.firstChild?.value)
      paused.resolve()
      await resumed.promise
      for (let at = rest; at < json.length; at += UPDATE_CHARACTERS) {
        const shown = changeOfStore()
        yield json.slice(at, at + UPDATE_CHARACTERS)
        await shown.then(frame)
      }
    })
    await show(empty, () => true)
    const turn = bot.sendMessage('Go')
    await paused.promise
    return () => {
      resumed.resolve()
      return turn.then(() => until(isFilled))
    }
  }
  return [
    ['Mounting a bound form', via, size, unit, mount],
    ["A model's fill, at once", via, size, unit, fill],
    ['The last 10 updates of a fill', via, size, unit, endOfFill],
  ]
}

function comboboxCases(kind, toSchema) {
  const first = () => find('[role=option]')?.textContent
  async function mount(size) {
    const labels = places(size)
    await show(<StateForm stateSchema={z.object({ place: toSchema(labels) })} />, () => find('[role=combobox]'))
    return labels
  }
  function open() {
    find('[role=combobox]').focus()
    find('[role=combobox]').click()
    return until(first)
  }
  async function typing(size) {
    const wanted = (await mount(size))[size >> 1]
    await open()
    return async () => {
      for (let end = 1; end <= 10; end++) {
        type(find('[role=combobox]'), misspelt(wanted).slice(0, end))
        await frame()
      }
      await until(() => find('.fo-combobox-popup[data-state=ready]'))
    }
  }
  return [
    [`Mounting and opening ${kind}`, 'StateForm', 3000, 'choices', (size) => () => mount(size).then(open)],
    [`Ten keys, with a slip, in ${kind}`, 'StateForm', 3000, 'choices', typing],
  ]
}

async function attach(kind, size) {
  const { name, base64 } = await window.fileOf(kind, size)
  const transfer = new DataTransfer()
  transfer.items.add(new File([Uint8Array.fromBase64(base64)], name))
  await show(<AgentChat adapter={saying('Thanks')} youAre="a clerk" />, () => find('input[type=file]'))
  return async () => {
    Object.assign(find('input[type=file]'), { files: transfer.files }).dispatchEvent(
      new Event('change', { bubbles: true }),
    )
    await until(() => find('.fo-attachment') && !find('.fo-attachment .fo-picture'))
    find('[data-action=send]').click()
    await until(() => container.textContent.includes('Thanks'))
  }
}

function mathsCases(what, size, unit, make) {
  const isTypeset = () => find('math') && !find('.fo-formula-source')
  async function stream(count) {
    const text = make(count)
    const rest = text.length - UPDATES * UPDATE_CHARACTERS
    const showUpTo = (end) => show(<Markdown text={text.slice(0, end)} streaming />, () => true)
    await show(<Markdown text="$x^2$" />, isTypeset)
    await showUpTo(rest)
    return async () => {
      for (let end = rest + UPDATE_CHARACTERS; end <= text.length; end += UPDATE_CHARACTERS) await showUpTo(end)
      await until(isTypeset)
    }
  }
  function reopen(count) {
    const initialMessages = [{ role: 'assistant', text: make(count) }]
    return () => show(<AgentChat adapter={saying('')} youAre="a tutor" initialMessages={initialMessages} />, isTypeset)
  }
  return [
    [`The last 10 updates of ${what}`, 'Markdown', size, unit, stream],
    [`Reopening ${what}`, 'AgentChat', size, unit, reopen],
  ]
}

const CASES = [
  ...Object.entries(FORMS).flatMap(([via, Form]) =>
    Object.entries(CONTENTS).flatMap(([unit, make]) => boundCases(via, Form, unit, make)),
  ),
  ...comboboxCases('an enum', z.enum),
  ...comboboxCases('a search', (labels) => z.string().meta({ search: () => labels })),
  ...['text', 'CSV', 'Windows-1252 CSV', 'PDF'].map((kind) => [
    `Sending ${kind}`,
    'AgentChat',
    10,
    'pages',
    (size) => attach(kind, size),
  ]),
  ...mathsCases('a reply', 100, 'formulas', formulas),
  ...mathsCases('one matrix', 50, 'cells', matrix),
]

window.cases = CASES.map(([feature, via, size, unit]) => ({ feature, via, size, unit }))

window.prepare = async (index, size) => {
  root?.unmount()
  root = createRoot(container)
  window.work = await CASES[index][4](size)
  await frame()
}
