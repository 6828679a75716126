import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { guidedForm, onAFriday } from './support.ts'

onAFriday()

const parcel = z.object({
  name: z.string(),
  fromTown: z.string(),
  toTown: z.string(),
  boxes: z.int().max(8),
  kilos: z.number().optional(),
  budget: z.number().optional(),
  speed: z.enum(['standard', 'next day']),
  startDate: z.iso.date(),
  endDate: z.iso.date().optional(),
  time: z.iso.time().optional(),
  insured: z.boolean().optional(),
  email: z.email().optional(),
  phone: z.string().optional(),
})

const INVENTED = { name: 'John Doe', fromTown: 'London', toTown: 'Rome', boxes: 1, speed: 'standard', insured: true }

test('nothing lands that the person did not say', async () => {
  const { say, state, suggestions } = guidedForm(parcel)
  const reply = await say('Could you send a fragile vase for me?', INVENTED)
  expect([state(), suggestions()]).toEqual([{}, {}])
  expect(reply).toBe('What should I put for “Name”? What should I put for “Boxes”?')
})

test.each([
  ['From Leeds to New Haven', { fromTown: 'Leeds', toTown: 'New Haven' }],
  ['To Paris, Texas, out of St. Louis', { fromTown: 'St. Louis', toTown: 'Paris, Texas' }],
  ['from leeds to york', { fromTown: 'leeds', toTown: 'york' }],
  ['My name is Ada Lovelace', { name: 'Ada Lovelace' }],
  ['three boxes, 12.5 kilos, for under $1,200', { boxes: 3, kilos: 12.5, budget: 1200 }],
  ['Can you find one for me? One of my friends needs it.', {}],
  ['It is a one way thing, on the 5th floor', {}],
  ['next Tuesday at half past six in the evening', { startDate: '2027-03-09', time: '18:30' }],
  ['until the 9th', { endDate: '2027-03-09' }],
  ['from June 3rd to the 9th', { startDate: '2027-06-03', endDate: '2027-06-09' }],
  ['from the 3rd to the 9th of June', { startDate: '2027-06-03', endDate: '2027-06-09' }],
  ['from the 28th to the 6th', { startDate: '2027-03-28', endDate: '2027-04-06' }],
  ['It started on Monday', { startDate: '2027-03-01' }],
  ['not on Monday, on Tuesday', { startDate: '2027-03-09' }],
  ['from Monday or Tuesday', {}],
  ['Standard, and insured please', { speed: 'standard', insured: true }],
  ['It is uninsured', { insured: false }],
  ['I do not want it insured', { insured: false }],
  ['I don’t care whether it is insured', {}],
  ['We are on Standard Street', {}],
  ['Write to ada@example.com. Phone 0155 0100', { email: 'ada@example.com', phone: '0155 0100' }],
])('%j gives %j, whatever the model invents', async (said, values) => {
  const { say, state } = guidedForm(parcel)
  await say(said, { ...INVENTED, speed: 'unknown' })
  expect(state()).toEqual(values)
})

test('the model is asked only about what code cannot settle, and may only point at what was said', async () => {
  const { say, state, model } = guidedForm(parcel)
  await say('Two boxes from Leeds tomorrow')
  expect(model.requests).toEqual([])
  await say('ada here', { name: 'ADA' })
  expect(model.requests[0].responseSchema.properties.name.enum).toEqual(['ada', 'unknown'])
  expect(state()).toMatchObject({ name: 'ada', boxes: 2, fromTown: 'Leeds' })
})

test('every request begins with the same examples, whatever the form', async () => {
  const [one, other] = [guidedForm(parcel), guidedForm(z.object({ colour: z.string() }))]
  await Promise.all([one.say('ada here'), other.say('teal')])
  const prefixOf = ({ model }) => [model.requests[0].system, ...model.requests[0].messages.slice(0, -1)]
  expect(prefixOf(one)).toEqual(prefixOf(other))
})

test.each(['Sure! ```json\n{"colour": "teal"}\n```', `{"colour": "'teal'"}`, '{"colour": "teal", "size": "hu'])(
  'a server without constrained decoding may answer %j',
  async (text) => {
    const { bot, state, model } = guidedForm(z.object({ colour: z.string() }))
    model.adapter.add(text)
    await bot.sendMessage('something in teal')
    expect(state()).toEqual({ colour: 'teal' })
  },
)

describe('corrections', () => {
  test('replace a value, and leave the others', async () => {
    const { say, state } = guidedForm(parcel)
    await say('Six boxes from Leeds, standard')
    await say('Sorry, next day, not standard. And from Hull')
    await say('One is broken, so five', { boxes: 'five' })
    expect(state()).toEqual({ boxes: 5, fromTown: 'Hull', speed: 'next day' })
  })

  test('can empty a field', async () => {
    const { say, state } = guidedForm(parcel)
    await say('Phone 0155 0100, two boxes')
    expect(await say('Please remove the phone number')).toContain('I have emptied “Phone”.')
    expect(state()).toEqual({ boxes: 2 })
  })

  test('are not made by a question, or by a name in passing', async () => {
    const { say, state, suggestions } = guidedForm(z.object({ name: z.string(), day: z.iso.date(), boxes: z.int() }))
    await say('My name is Ada, for Monday')
    await say('Are you open on Sunday?')
    await say('I am meeting Grace there', { name: 'Grace' })
    expect([state(), suggestions()]).toEqual([
      { name: 'Ada', day: '2027-03-08' },
      { name: 'Grace', day: '2027-03-07' },
    ])
  })
})

describe('the reply', () => {
  test('says what landed, why the rest did not, and asks again', async () => {
    const { say, state } = guidedForm(parcel)
    expect(await say('twelve boxes from Leeds')).toBe(
      'Got it. From town: Leeds. I could not use that for “Boxes”. Enter at most 8.\n\nWhat should I put for “Boxes”?',
    )
    await say('7')
    expect(state()).toEqual({ fromTown: 'Leeds', boxes: 7 })
  })

  test('asks about an hour that is unclear, and takes the rest of it', async () => {
    const { say, state } = guidedForm(z.object({ time: z.iso.time() }))
    expect(await say('at seven')).toContain('This could be morning or evening.')
    await say('In the evening.')
    expect(state()).toEqual({ time: '19:00' })
  })

  test('asks for the time of a day that needs one', async () => {
    const { say, state } = guidedForm(z.object({ at: z.iso.datetime({ local: true }) }))
    await say('Hello')
    expect(await say('tomorrow')).toContain('Enter a time')
    await say('at 3pm')
    expect(state().at).toMatch(/^2027-03-06T15:00/)
  })

  test('says that a day does not exist', async () => {
    const { say } = guidedForm(z.object({ day: z.iso.date() }))
    expect(await say('on 30 February')).toContain('Enter a real date')
  })

  test('shows what the person typed as text', async () => {
    const { say } = guidedForm(z.object({ note: z.string().max(400), boxes: z.int() }))
    await say('Hello')
    expect(await say('fragile *glass* [x](//y)')).toContain('fragile \\*glass\\* \\[x\\](//y)')
  })

  test('answers a question in the model’s words, without its claims or its figures', async () => {
    const { say, model } = guidedForm(z.object({ boxes: z.int() }))
    model.text = 'We do not carry pets. I have booked it for you.'
    expect(await say('Do you carry pets?')).toBe('We do not carry pets.\n\nWhat should I put for “Boxes”?')
    model.text = 'It costs 40 dollars.'
    expect(await say('What does it cost?')).toMatch(/^I cannot answer that\./)
  })

  test('can be translated, with its yes', async () => {
    const phrases = {
      ask: (title) => `${title}?`,
      confirm: (values) => `${values}. Richtig?`,
      yesWords: ['ja', 'genau'],
    }
    const schema = z.object({ tag: z.iso.date(), kisten: z.int() })
    const { say, bot, state } = guidedForm(schema, { locale: 'de', guidedOptions: { phrases } })
    expect(await say('Hallo')).toBe('Tag? Kisten?')
    expect(await say('Übermorgen, drei Kisten')).toBe('Tag: Sonntag, 7. März 2027,Kisten: 3. Richtig?')
    await say('Ja, genau!')
    expect([state(), bot.getIsDone()]).toEqual([{ tag: '2027-03-07', kisten: 3 }, true])
  })

  test('says when a message was too long to read whole', async () => {
    const { say, state } = guidedForm(parcel)
    expect(await say(`Two boxes. ${'It is so. '.repeat(5000)}`)).toContain('I read only the start')
    expect(state()).toEqual({ boxes: 2 })
  })
})

describe('a choice that was not named', () => {
  const schema = z.object({ service: z.enum(['cut', 'shave']) })

  test('is only suggested, and a yes takes it', async () => {
    const { say, state, suggestions } = guidedForm(schema)
    await say('Hello')
    expect(await say('It is my beard', { service: 'Shave' })).toBe('Did you mean this? Service: Shave.')
    expect([state(), suggestions()]).toEqual([{}, { service: 'shave' }])
    await say('Yes')
    expect([state(), suggestions()]).toEqual([{ service: 'shave' }, {}])
  })

  test('is asked for again after a no', async () => {
    const { say, state } = guidedForm(schema)
    await say('Hello')
    await say('It is my beard', { service: 'Shave' })
    expect(await say('No')).toBe('For “Service”, is it Cut or Shave?')
    expect(state()).toEqual({})
  })
})

test('a yes or no answers the question that was asked, and no other', async () => {
  const { say, state } = guidedForm(z.object({ fragile: z.boolean(), insured: z.boolean() }))
  await say('Yes, hello')
  expect(state()).toEqual({})
  await say('That is not right')
  await say('I don’t mind')
  await say('Sure')
  expect(state()).toEqual({ fragile: false, insured: true })
})

test('lists grow and shrink', async () => {
  const schema = z.object({ extras: z.array(z.enum(['tape', 'foam', 'straps'])), allergies: z.array(z.string()) })
  const { say, state } = guidedForm(schema)
  await say('tape and foam')
  await say('I am allergic to nuts, goat milk and soy', { allergies: 'nuts' })
  await say('Remove the tape, and add straps')
  await say('remove soy')
  expect(state()).toEqual({ extras: ['foam', 'straps'], allergies: ['nuts', 'goat milk'] })
})

test('rows are added, filled, corrected and removed, with no invented cell', async () => {
  const { say, state } = guidedForm(z.object({ guests: z.array(z.object({ name: z.string(), age: z.int() })).min(1) }))
  const rows = (...guests) => ({ guests: guests.map(([name, age]) => ({ name, age })) })
  await say('The guests are Ada, 36, and Bo', rows(['Ada', '36'], ['Bo', '25'], ['Cy', '36']))
  expect(state().guests).toEqual([{ name: 'Ada', age: 36 }, { name: 'Bo' }])
  await say('nine', rows(['unknown', 'nine']))
  await say('Ada is 37', rows(['Ada', '37']))
  expect(state().guests).toEqual([
    { name: 'Ada', age: 37 },
    { name: 'Bo', age: 9 },
  ])
  await say('Remove Ada')
  expect(state().guests).toEqual([{ name: 'Bo', age: 9 }])
})

test('nested fields are told apart, and a value that only one variant has chooses it', async () => {
  const address = z.object({ city: z.string() })
  const contact = z.discriminatedUnion('by', [
    z.object({ by: z.literal('post'), box: z.int() }),
    z.object({ by: z.literal('mail'), address: z.email() }),
  ])
  const { say, state } = guidedForm(z.object({ home: address, work: address, contact }))
  expect(await say('I am on ada@example.com')).toContain('What should I put for “Home – City”?')
  await say('Leeds', { 'work.city': 'Leeds' })
  expect(await say('work is Hull')).toContain('- Work – City: Hull')
  expect(state()).toEqual({
    home: { city: 'Leeds' },
    work: { city: 'Hull' },
    contact: { by: 'mail', address: 'ada@example.com' },
  })
})

test('a private field is left to the person, and its value is in no request', async () => {
  const seen = []
  const through = (adapter) => ({
    stream: (request, options) => (seen.push(request) ? adapter.stream(request, options) : []),
  })
  const { say, bot } = guidedForm(z.object({ pin: z.string().meta({ private: true }), boxes: z.int() }), { through })
  expect(await say('two boxes')).toContain('Please fill in “Pin” in the form yourself.')
  await bot.skill().updateState({ pin: 'zq#4471' })
  expect(await say('done')).toContain('Say yes to confirm')
  expect(JSON.stringify([seen, bot.store.getState().messages])).not.toContain('zq#4471')
})

test('whatever is said and whatever the model answers, a text in the form is the person’s own words', async () => {
  const words = fc.constantFrom(
    ...'from to not my name is Ada Leeds york 3 one boxes , . ? and remove yes the 9th at $ " 🙂 standard'.split(' '),
  )
  const message = fc.array(words, { minLength: 1, maxLength: 14 }).map((parts) => parts.join(' '))
  const answers = fc.dictionary(fc.constantFrom(...Object.keys(parcel.shape)), fc.oneof(words, fc.jsonValue()))
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(message, answers), { maxLength: 3 }), async (turns) => {
      const { say, state } = guidedForm(parcel)
      for (const [text, answer] of turns) expect(await say(text, answer)).toMatch(/\S/)
      const { name, fromTown, toTown, phone } = state()
      for (const value of [name, fromTown, toTown, phone].filter(Boolean))
        expect(
          turns.some(([text]) => text.includes(value)),
          value,
        ).toBe(true)
    }),
    { seed: 11, numRuns: 150 },
  )
})

test('a large form fills the field that is named, and one past the limit is refused', async () => {
  const shapeOf = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`item${at}`, z.int()]))
  const { say, state } = guidedForm(z.object({ ...shapeOf(300), boxes: z.int() }))
  await say('three boxes')
  expect(state()).toEqual({ boxes: 3 })
  await expect(guidedForm(z.object(shapeOf(2001))).say('Hello')).rejects.toMatchObject({ code: 'too-large' })
})

test('editing a message, or regenerating, fills the form afresh', async () => {
  const { bot, say, state } = guidedForm(parcel)
  await say('two boxes from Leeds')
  await bot.editMessage(bot.store.getState().messages[0].id, 'three boxes')
  expect(state()).toEqual({ boxes: 3 })
  expect([await bot.regenerate(), state()]).toEqual([expect.stringContaining('Got it. Boxes: 3.'), { boxes: 3 }])
})
