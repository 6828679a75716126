import { type Bot, defineSkill } from 'frontoffice/core'
import * as z from 'zod'

export const FREE_TIMES = [
  '08:30',
  '09:15',
  '11:00',
  '13:45',
  '15:30',
  '16:15',
]

const visit = z.object({
  day: z.iso.date(),
  time: z.enum(FREE_TIMES),
})
export type Visit = z.infer<typeof visit>

// The bot's own state stands in for your database.
const diaryOf = (bot: Bot): Visit[] =>
  (bot.getState().diary ?? []) as Visit[]

const appointments = defineSkill({
  name: 'appointments',
  yourJobIfYouChooseToAcceptItIs:
    'to book and cancel check-ups',
  weAreDoneWhen: 'the patient needs nothing more',
  tools: (tool) => ({
    pickTime: tool({
      description: 'Lets the patient pick a free time',
      parameters: visit.pick({ day: true }),
      // The call waits until the picker answers.
      answerSchema: visit.shape.time,
      readOnly: true,
      run: ({ day }, { answer }) => ({ day, time: answer }),
    }),
    bookVisit: tool({
      description: 'Books the time that was picked',
      parameters: visit,
      async run(input, { bot }) {
        await bot.updateState({
          diary: [...diaryOf(bot), input],
        })
        return 'Booked.'
      },
    }),
    cancelVisit: tool({
      description: 'Cancels the check-ups on a day',
      parameters: visit.pick({ day: true }),
      // Nothing runs until the person agrees.
      needsApproval: true,
      async run({ day }, { bot }) {
        const diary = diaryOf(bot).filter(
          (kept) => kept.day !== day,
        )
        await bot.updateState({ diary })
        return 'Cancelled.'
      },
    }),
  }),
})

export const dentist = {
  name: 'dentist',
  youAre: 'the assistant of a dental practice',
  greeting: 'Hello! I can book a check-up, or cancel one.',
  skill: appointments,
}
