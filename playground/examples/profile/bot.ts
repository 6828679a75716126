import { defineSkill } from 'frontoffice/core'
import * as z from 'zod'

export const profile = defineSkill({
  name: 'profile',
  yourJobIfYouChooseToAcceptItIs:
    'to write a speaker’s profile',
  weAreDoneWhen: 'the speaker is happy with it',
  // The form is made from this schema alone.
  stateSchema: z.object({
    name: z.string().min(1),
    role: z.enum(['eng', 'design', 'pm']).meta({
      labels: {
        eng: 'Engineer',
        design: 'Designer',
        pm: 'Product',
      },
    }),
    years: z
      .int()
      .min(0)
      .max(60)
      .meta({ title: 'Years in the job' }),
    topics: z
      .array(z.enum(['react', 'testing', 'motion']))
      .min(1),
    bio: z.string().min(10).max(400),
    website: z.url().optional(),
    arrives: z.iso.date(),
    contact: z.discriminatedUnion('by', [
      z.object({ by: z.literal('email'), email: z.email() }),
      z.object({
        by: z.literal('phone'),
        phone: z.string().min(6),
      }),
    ]),
    talks: z
      .array(
        z.object({
          title: z.string(),
          minutes: z.int().min(5),
        }),
      )
      .min(1),
    mayRecord: z
      .boolean()
      .meta({ title: 'We may record the talks' }),
  }),
})

export const host = {
  name: 'host',
  youAre: 'the cheerful host of a small conference',
  greeting: 'Glad you’re speaking! Tell me about yourself.',
  skill: profile,
}
