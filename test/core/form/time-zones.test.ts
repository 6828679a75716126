import { afterEach, describe, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { filling } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

describe.each([
  ['UTC', '2027-03-04T23:30:00Z'],
  ['America/Los_Angeles', '2027-03-05T07:30:00Z'],
  ['Asia/Kolkata', '2027-03-04T18:00:00Z'],
  ['Pacific/Kiritimati', '2027-03-04T09:30:00Z'],
  ['Pacific/Pago_Pago', '2027-03-05T10:30:00Z'],
])('in %s', (zone, moment) => {
  test('a day never shifts', async () => {
    vi.stubEnv('TZ', zone)
    const late = new Date(2027, 2, 4, 23, 30)
    const schema = z.object({ a: z.iso.date(), b: z.date(), c: z.date(), d: z.date(), e: z.date().default(late) })
    const job = filling(schema, { state: { c: late, d: new Date('2027-03-04') } })
    await job.model({ a: '2027-03-04T23:30:00-08:00', b: 'March 4, 2027' })
    expect(Object.values(job.form().fields).map(({ value }) => value)).toEqual(Array(5).fill('2027-03-04'))
    expect(job.state().b).toEqual(new Date('2027-03-04'))
  })

  test('a moment is read, and told to the model, on the person’s clock', async () => {
    vi.stubEnv('TZ', zone)
    const job = filling(z.object({ at: z.iso.datetime(), on: z.date().meta({ format: 'date-time' }) }))
    job.type('at', '2027-03-04T23:30')
    await job.model({ on: '2027-03-04T23:30' })
    expect(job.state()).toEqual({ at: moment, on: new Date(moment) })
    expect(job.sent()).toContain('at: \\"2027-03-04T23:30\\"')
  })
})
