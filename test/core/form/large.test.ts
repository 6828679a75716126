import { expect, test } from 'vitest'
import * as z from 'zod'
import { filling } from './support.ts'

const names = (length) => Array.from({ length }, (_, index) => `name_${index}`)
const each = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]))

test('the model fills 2,000 fields at once', async () => {
  const job = filling(z.object(each(names(2000), z.int())))
  await job.respond({ state: each(names(2000), '1'), finish: true })
  expect([job.form().isDone, job.state()]).toEqual([true, each(names(2000), 1)])
})

test('1,000 rows keep their private cells when the model turns the list round', async () => {
  const row = z.object({ name: z.string(), pin: z.string().meta({ private: true }) })
  const rows = names(1000).map((name) => ({ name, pin: `pin of ${name}` }))
  const job = filling(z.object({ rows: z.array(row) }), { state: { rows } })
  await job.model({ rows: rows.toReversed().map(({ name }) => ({ name })) })
  expect(job.state().rows).toEqual(rows.toReversed())
})
