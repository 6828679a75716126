import { findDay, findEmail, findName, findTime, oneOf, spokenDay, takeName } from '../../demo/finders.ts'
import { interview, type Question } from '../../demo/interview.ts'
import { bySkill } from '../../demo/script.ts'
import { booking, greeting } from './bot.ts'

const guest: Question[] = [
  {
    path: 'name',
    ask: 'What name shall I put down?',
    replies: ['I’m Sam Sample, here for a cut', 'My name is Alex Example'],
    find: findName,
    take: takeName,
  },
  {
    path: 'service',
    ask: 'Would you like a cut, a shave or a wash?',
    replies: ['A cut, please', 'A shave'],
    find: oneOf({ cut: /cut\b|trim/i, shave: /shave|beard/i, wash: /wash/i }),
  },
]

export const bookingDemo = interview({
  questions: [
    ...guest,
    { path: 'day', ask: 'Which day suits you?', replies: ['Friday would be great', 'Tomorrow at 2pm'], find: findDay },
    {
      path: 'time',
      lookUp: ({ day }) => ({ name: 'availableTimes', input: { day } }),
      ask: ({ day }, times) =>
        `On ${spokenDay(day)} we have ${times
          .match(/\d\d:\d\d/g)
          ?.map((time) => `**${time}**`)
          .join(', ')}. Which would you like?`,
      replies: ['10:30, please', '2pm', 'Could we do Thursday instead?'],
      find: findTime,
    },
    { path: 'email', ask: 'Where shall I send the confirmation?', replies: ['sam@example.com'], find: findEmail },
  ],
  confirm: ({ service, day, time }) =>
    `That’s a **${service}** on **${spokenDay(day)}** at **${time}**. Shall I book it?`,
  closing: ({ day }) => `You’re booked. See you on ${spokenDay(day)}!`,
})

export const demo = bySkill(
  [greeting, interview({ questions: guest, closing: () => 'Good to see you. Let me open the diary.' })],
  [booking, bookingDemo],
)
