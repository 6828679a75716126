import { expect, test } from 'vitest'
import * as z from 'zod'
import { guidedForm, onAFriday } from './support.ts'

onAFriday()

const [text, day, time] = [z.string(), z.iso.date(), z.iso.time()]
const meal = z.enum(['beef', 'fish', 'vegan'])
const toppings = z.array(z.enum(['ham', 'olives', 'onion'])).min(1)

/** A form with one field, which has just been asked for. The model points at `pointed`, if it is asked. */
async function answer(key, schema, said, pointed) {
  const form = guidedForm(z.object({ [key]: schema }))
  await form.say('Hello')
  const reply = await form.say(said, { [key]: pointed })
  return { value: form.state()[key], suggestion: form.suggestions()[key], reply }
}

test.each([
  ['injured', z.boolean(), 'nobody was injured', false],
  ['meal', meal, 'beef is not for me, fish please', 'fish'],
  ['amount', z.number(), 'half a million', 500_000],
  ['years', z.number(), 'two and a half years', 2.5],
  ['children', z.int(), 'no children', 0],
  ['children', z.int(), 'none', 0],
  ['age', z.int(), 'no 34', 34],
  ['day', day, 'a week on tuesday', '2027-03-16'],
  ['day', day, 'i was told to come on monday', '2027-03-08'],
  ['incidentDate', day, 'monday', '2027-03-01'],
  ['time', time, 'tomorrow evening at 7:30', '19:30'],
  ['phone', text, 'it is +1 (555) 123-4567', '+1 (555) 123-4567'],
  ['accountNumber', text, 'gb29 nwbk 6016 1331', 'gb29 nwbk 6016 1331'],
  ['address', text, '12 March Road', '12 March Road'],
  ['address', text, 'Flat 2, 14 High Street, Leeds LS1 4AB', 'Flat 2, 14 High Street, Leeds LS1 4AB'],
  ['address', text, 'i live at 12 mill lane, leeds', '12 mill lane, leeds'],
  ['emailAddress', text, 'use ann@example.com', 'ann@example.com'],
  ['website', text, 'see example.com/ann', 'example.com/ann', 'example.com/ann'],
  ['fullName', text, 'So Yeon Park', 'So Yeon Park'],
  ['fullName', text, 'will smith', 'will smith', 'will smith'],
  ['subject', text, 'App crashes on Monday', 'App crashes on Monday', 'App crashes on Monday'],
  ['account', text.max(2000), 'when i click save it crashes', 'when i click save it crashes'],
  ['account', text.max(2000), 'Not sure why. The pipe burst.', 'Not sure why. The pipe burst.'],
])('%s, case %#: the answer lands whole', async (key, schema, said, value, pointed) => {
  expect((await answer(key, schema, said, pointed)).value).toEqual(value)
})

test.each([
  ['injured', z.boolean(), ['everyone is ok', 'no idea', 'ok what does that mean']],
  ['attending', z.boolean(), ['right, unfortunately i can’t', 'ok let me ask my wife', 'i might be attending']],
  ['smoker', z.boolean(), ['my husband is a smoker']],
  ['meal', meal, ['i’m allergic to fish', 'anything but beef']],
  ['toppings', toppings, ['everything but olives', 'no ham, olives or onion']],
  ['amount', z.number(), ['12 pounds 50', 'one fifty', 'add $10', 'take $10 off']],
  ['years', z.number(), ['since 2019', '6 months']],
  ['guests', z.int(), ['2 adults and 2 kids']],
  ['day', day, ['tuesday doesn’t work', 'first monday in april', 'next month on the 12th', 'the 12th in april']],
  ['day', day, ['the tuesday after next', 'last friday of march', 'after tuesday', 'hi how are you today']],
  ['time', time, ['at 2:30']],
  ['email', z.email(), ['old@example.com is dead, so new@example.com']],
  ['name', text, ['Hi Claude', 'hang on a sec', 'good morning mate']],
  ['account', text.max(2000), ['hang on a sec', 'I don’t know', 'what do you mean?']],
])('%s, case %#: no wrong value lands', async (key, schema, messages) => {
  for (const said of messages) expect((await answer(key, schema, said, '6')).value, said).toBeUndefined()
})

test.each([
  ['subject', 'can’t log in'],
  ['subject', 'no internet'],
  ['allergies', 'none'],
  ['country', 'US'],
  ['name', 'Will'],
])('a %s of %j, which code cannot tell from talk, is suggested', async (key, said) => {
  expect(await answer(key, text, said)).toMatchObject({ value: undefined, suggestion: said })
})

test('talk beside a filled form changes nothing, and a correction does', async () => {
  const { say, state } = guidedForm(z.object({ name: text, day, time, amount: z.number() }))
  await say('My name is Ada. Monday at 3pm, $50')
  const before = state()
  for (const said of [
    'thanks, have a nice day today',
    'great, i was there last friday',
    'my balance is only $20',
    'please don’t delete my name',
  ])
    await say(said)
  expect(state()).toEqual(before)
  await say('no tuesday at 4pm')
  await say('no 15', { amount: '15' })
  expect(state()).toEqual({ name: 'Ada', day: '2027-03-09', time: '16:00', amount: 15 })
})

test('a birthday is completed by its year', async () => {
  const { say, state } = guidedForm(z.object({ dateOfBirth: day }))
  expect(await say('3 march')).toContain('The year is not clear')
  await say('1985')
  expect(state()).toEqual({ dateOfBirth: '1985-03-03' })
})
