import fc from 'fast-check'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { filling } from './support.ts'

const secret = z.string().meta({ private: true, persist: false })
const schema = z.object({
  name: z.string(),
  age: z.int(),
  home: z.object({ city: z.string(), code: secret }),
  guests: z.array(z.object({ name: z.string(), pin: secret })),
})

const word = fc.constantFrom('a', 'b', 'c', null)
const VALUES = {
  name: word,
  age: fc.constantFrom(1, 2, 'x', null),
  'home.city': word,
  'home.code': fc.constantFrom('zq#1', 'zq#2'),
  guests: fc.array(fc.record({ name: word, pin: fc.constantFrom('zq#3', 'zq#4', null) }), { maxLength: 2 }),
}
const move = fc.oneof(
  ...Object.entries(VALUES).map(([path, value]) =>
    fc.record({
      path: fc.constant(path),
      value,
      act: fc.constantFrom('type', 'type', 'onChange', 'onFocus', 'onBlur', 'undo', 'accept', 'dismiss', 'app'),
    }),
  ),
)
const moves = fc.array(move, { maxLength: 5 })
const guess = fc.constantFrom('guess', null)
const values = fc.record(
  { ...VALUES, 'home.code': guess, guests: fc.array(fc.record({ name: word, pin: guess }), { maxLength: 2 }) },
  { requiredKeys: [] },
)
const turns = fc.array(fc.record({ before: moves, values, meanwhile: moves, finish: fc.boolean() }), { maxLength: 4 })

test('however person, model and app take turns, the person wins and nothing private leaves', async () => {
  let conflicts = 0
  await fc.assert(
    fc.asyncProperty(turns, async (script) => {
      const job = filling(schema, { onDone: (output) => Promise.reject(new Error(JSON.stringify(output))) })
      const shown = (path) => JSON.stringify(job.field(path).value)
      const secrets = () => JSON.stringify(job.state()).match(/zq#\d/g)?.sort()
      let focused

      async function play({ act, path, value }) {
        if (act === 'app') await job.form().updateState({ [path]: value })
        else if (act === 'type') job.type(path, value)
        else job.field(path)[act](value)
        if (act === 'onFocus') focused = path
        if (act === 'type' || (act === 'onBlur' && focused === path)) focused = undefined
      }

      for (const { before, values, meanwhile, finish } of script) {
        for (const step of before) await play(step)
        const theirs = new Map()
        let held
        job.adapter.add(async () => {
          const atRequest = new Map(Object.keys(VALUES).map((path) => [path, shown(path)]))
          for (const step of meanwhile) await play(step)
          for (const [path, was] of atRequest)
            if (path === focused || shown(path) !== was) theirs.set(path, shown(path))
          held = secrets()
          return { state: values, finish, say: 'Noted.' }
        })
        await job.bot.sendMessage('Go on')
        for (const [path, value] of theirs) {
          expect(shown(path), path).toBe(value)
          if (job.field(path).suggestion !== undefined) conflicts++
        }
        // Finishing commits nothing that is being typed, so only the model could have changed these.
        expect(secrets()).toEqual(held)
        expect(JSON.stringify(job.state())).not.toContain('guess')
        expect(job.sent() + JSON.stringify(job.bot.serialize())).not.toContain('zq#')
      }
    }),
    { seed: 7, numRuns: 200 },
  )
  expect(conflicts).toBeGreaterThan(20)
})
