import { defineSkill } from 'frontoffice/core'
import * as z from 'zod'

const intake = defineSkill({
  name: 'intake',
  yourJobIfYouChooseToAcceptItIs: 'to check a patient in',
  weAreDoneWhen: 'the patient has confirmed the details',
  pleaseKeepInMindThat: [
    'a photo of their insurance card saves them typing',
    'you give no medical advice',
  ],
  stateSchema: z.object({
    name: z.string().min(1).meta({ title: 'Full name' }),
    born: z.iso.date().meta({ title: 'Date of birth' }),
    insurer: z.string().min(1),
    memberId: z.string().min(4).meta({ title: 'Member ID' }),
    reason: z
      .string()
      .min(3)
      .meta({ title: 'Reason for the visit' }),
    // Never sent to the model, and never stored.
    pin: z
      .string()
      .regex(/^\d{4}$/, 'Enter four digits.')
      .meta({
        title: 'Records PIN',
        private: true,
        persist: false,
      }),
  }),
})

export const nurse = {
  name: 'nurse',
  youAre: 'a calm nurse at a clinic’s front desk',
  greeting: 'Welcome. Have you a photo of your card?',
  skill: intake,
}
