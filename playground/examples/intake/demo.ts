import { findIsoDate, findName, matching, takeName } from '../../demo/finders.ts'
import { interview } from '../../demo/interview.ts'
import type { Script } from '../../demo/script.ts'
import { CARD, CARD_DESCRIPTION } from './sample-card.ts'

const questions = interview({
  questions: [
    {
      path: 'name',
      ask: 'What’s your full name?',
      replies: ['No card today. I’m Sam Sample'],
      find: findName,
      take: takeName,
    },
    { path: 'born', ask: 'When were you born?', replies: [CARD.born], find: findIsoDate, take: (text) => text },
    { path: 'insurer', ask: 'Who insures you?', replies: [CARD.insurer], take: (text) => text },
    { path: 'memberId', ask: 'What’s your member ID?', replies: [CARD.memberId], take: matching(/(\d[\w-]*)/) },
    {
      path: 'reason',
      ask: 'What brings you in today?',
      replies: ['A sore knee after running', 'My yearly check-up'],
      take: (text) => text,
    },
    {
      path: 'pin',
      ask: 'Please type any four digits into **Records PIN** in the form, not here. I never see that field.',
      replies: ['Done, I’ve typed it in the form'],
    },
  ],
  confirm: () => 'The form is complete. Is it all correct?',
  closing: () => 'You’re checked in. Please take a seat.',
})

export const demo: Script = {
  ...questions,
  respond(scene) {
    if (!scene.isAnswering || !scene.hasImage || scene.isFinished) return questions.respond(scene)
    if (!scene.text.includes(CARD_DESCRIPTION))
      return { text: 'A script can’t see, so I only know the sample card. Pick a model with vision to use your own.' }
    const { text } = questions.respond({ ...scene, isAnswering: false, state: { ...scene.state, ...CARD } })
    return { state: CARD, say: `Thank you, I’ve copied four details from your card. ${text}` }
  },
}
