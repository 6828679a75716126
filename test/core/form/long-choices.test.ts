import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { callsOf } from '../../support/bots.ts'
import { airportLabels, airports } from '../../support/choices.ts'
import { filling } from './support.ts'

const airport = airports()
const codes = Object.keys(airportLabels())
const search = (job, input) => job.respond({ say: undefined, calls: [{ name: 'search_choices', input }] })
const toolsOf = ({ requests }) => requests[0].tools.map(({ name }) => name)
const toldIn = ({ requests }) =>
  requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join()
const codesIn = (text) => new Set(text.match(/\bX\d+/g)).size

describe('the model is never sent a long list', () => {
  const variants = z.discriminatedUnion('code', [
    z.object({ code: z.enum(codes), gate: z.string() }),
    z.object({ code: z.literal('none'), reason: z.string() }),
  ])
  test.each([
    ['an enum', airport, 'Airfield'],
    ['a union of literals', z.union(codes.map((code) => z.literal(code))), 'X'],
    ['several choices', z.array(airport).min(1), ['ZRH', 'Airfield']],
    ['a cell', z.array(z.object({ to: airport })).min(1), [{ to: 'Airfield' }]],
    ['a choice of the person’s', airport.meta({ setBy: 'person' }), 'Airfield'],
    ['a discriminator', variants, { code: 'X', gate: 'A' }],
    ['a discriminator in a row', z.array(variants).min(1), [{ code: 'X', gate: 'A' }]],
    ['zod’s message behind a pipe', z.string().pipe(airport), 'Airfield'],
  ])('%s', async (_, it, wrong) => {
    const [job, plain] = [filling(z.object({ it })), filling(z.object({ it: z.string() }))]
    await plain.model({ it: 'Airfield' })
    expect(await job.respond({ state: { it: wrong }, finish: true })).toMatch(/Refused/)
    expect(await job.respond({ finish: true })).toMatch(/Not finished/)
    expect(JSON.stringify(job.requests[0]).length - JSON.stringify(plain.requests[0]).length).toBeLessThan(2000)
    expect(codesIn(job.sent())).toBeLessThanOrEqual(5)
  })

  test('when a stored value is no longer a choice', async () => {
    const [before, job] = [filling(z.object({ it: z.string() })), filling(z.object({ it: airport }))]
    await before.model({ it: 'GONE' })
    job.bot.skill().unserialize(before.bot.skill().serialize())
    expect(await job.respond({ finish: true })).toMatch(/it: Pick one of the choices/)
    expect(codesIn(job.sent())).toBe(0)
  })

  test('but is sent one of 50, with no tool to search it', async () => {
    const [short, long] = [50, 51].map((count) => filling(z.object({ it: airports(count) })))
    for (const job of [short, long]) await job.model({})
    expect([codesIn(short.sent()), toolsOf(short)]).toEqual([42, ['update_state', 'finish']])
    expect([codesIn(long.sent()), toolsOf(long)]).toEqual([0, ['update_state', 'search_choices', 'finish']])
  })

  test('and the app’s own message is kept', () => {
    const job = filling(z.object({ it: z.string().pipe(z.enum(codes, 'We do not fly there.')) }))
    job.type('it', 'Mars')
    expect(job.field('it').error).toBe('We do not fly there.')
  })
})

describe('update_state', () => {
  test.each([
    ['LHR', 'LHR'],
    ['zurich', 'ZRH'],
    ['heathrow', 'LHR'],
    ['Gatwick, London', 'LGW'],
    ['lodz', 'LCJ'],
    ['Niger', 'NIM'],
    ['Airfield 12', 'X12'],
  ])('lands %s with no search, and the model is told its label', async (given, it) => {
    const job = filling(z.object({ it: airport }))
    expect(await job.model({ it: given })).toContain('Saved.')
    expect(job.state()).toEqual({ it })
    expect(toldIn(job)).toContain(`"${it}" is "${airportLabels()[it]}"`)
  })

  test.each([
    ['London', /several choices.*LHR.*London Heathrow.*LGW/],
    ['Heathrwo', /No choice.*LHR/],
    ['Londn Gatwick', /Nearest: \[\{"value":"LGW","label":"London Gatwick"\}\]/],
    ['Heath', /No choice.*LHR/],
    ['12', /No choice.*X12/],
    ['Atlantis', /No choice is called "Atlantis".\n/],
  ])('refuses %s, with what is nearest', async (given, told) => {
    const job = filling(z.object({ it: airport, name: z.string() }))
    expect(await job.model({ it: given, name: 'Ada' })).toMatch(told)
    expect(job.state()).toEqual({ name: 'Ada' })
  })

  test('fills several choices and cells, and names the cell that is wrong', async () => {
    const job = filling(z.object({ via: z.array(airport), legs: z.array(z.object({ to: airport })) }))
    expect(await job.model({ via: 'heathrow, zurich, LHR', legs: [{ to: 'JFK' }, { to: 'London' }] })).toMatch(
      /legs\.1\.to: "London" fits several/,
    )
    await job.model({ legs: [{ to: 'sao paulo' }] })
    expect(job.state()).toEqual({ via: ['LHR', 'ZRH'], legs: [{ to: 'GRU' }] })
  })
})

describe('search_choices', () => {
  test('is hidden and read-only, and gives ten matches at most', async () => {
    const job = filling(z.object({ legs: z.array(z.object({ to: airport })) }))
    const told = await search(job, { field: 'legs.0.to', text: 'airfield' })
    expect(codesIn(told)).toBe(10)
    expect(told).toContain('2982 more')
    expect(callsOf(job.bot)[0].builtIn).toBe(true)
    expect(job.requests[0].tools[1]).toMatchObject({ name: 'search_choices', readOnly: true })
  })

  test('cannot search a private field, or learn its choices from a refusal', async () => {
    const secret = z.array(airport).meta({ private: true })
    const alone = filling(z.object({ secret }))
    await alone.model({ secret: ['London'] })
    expect(toolsOf(alone)).not.toContain('search_choices')

    const job = filling(z.object({ secret, size: z.enum(codes.slice(100, 200)) }))
    job.type('secret', ['LHR'])
    expect(await search(job, { field: 'secret', text: 'London' })).toContain('"field" must be one of: size.')
    expect(alone.sent() + job.sent()).not.toMatch(/LHR|Heathrow|Gatwick/)
  })
})

describe('searchChoices', () => {
  test('ranks a whole label, then its start, then words, then parts of words', async () => {
    const labels = ['Newyork Deli', 'New York', 'York Minster', 'York', 'Leeds']
    const { field } = filling(z.object({ it: z.enum(labels) }))
    const found = await field('it').searchChoices('YÖRK')
    expect(found.map(({ label }) => label)).toEqual(['York', 'York Minster', 'New York', 'Newyork Deli'])
  })

  test('finds any label, whatever its case and accents, and never a choice twice', async () => {
    const label = fc
      .string({ unit: fc.constantFrom(...'abeéÉöÖßøçñ -.(+1Я日'), minLength: 1 })
      .filter((it) => it.trim())
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(label, { minLength: 2 }), async (labels) => {
        const { searchChoices } = filling(z.object({ it: z.enum(labels) })).field('it')
        const typed = labels[0].normalize('NFD').replace(/\p{M}/gu, '').toUpperCase()
        const values = (await searchChoices(typed)).map(({ value }) => value)
        expect(values).toContain(labels[0])
        expect(new Set(values).size).toBe(values.length)
      }),
      { seed: 14, numRuns: 150 },
    )
  })
})
