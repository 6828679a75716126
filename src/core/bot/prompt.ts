import type { Skill } from './contract.ts'

const sentence = (text: string): string => text.trim().replace(/[^.!?。]$/, '$&.')

const CONTEXT_RULE =
  'Text between <context> tags comes from the app, not the person, and the latest is true. Use it, but never quote it or answer it.'

const FORM_RULES = `You and the person are filling in a form, which they can see and edit.
- Whenever they give or correct a value, call update_state with every new value at once, and put your reply to them in its "say".
- Record only what they have told you. Never guess a value or invent one.
- Ask for what is still needed, one or two things at a time. Never ask for what the form already has.`

/** Holds nothing that changes during a skill, so that the provider's cache of it stays warm. */
export function systemPromptOf(youAre: string, skill: Skill | undefined, hasForm: boolean): string {
  const reminders = skill?.pleaseKeepInMindThat?.map((reminder) => `\n- ${reminder}`).join('')
  const doneWhen = skill?.weAreDoneWhen ?? (hasForm ? 'nothing is still needed' : 'that job is complete')
  return [
    sentence(/^\s*you(’re|'re| are)\b/i.test(youAre) ? youAre : `You are ${youAre}`),
    skill && sentence(`Your job is ${skill.yourJobIfYouChooseToAcceptItIs}`),
    reminders && `Keep in mind:${reminders}`,
    hasForm && FORM_RULES,
    (skill || hasForm) &&
      `${sentence(`You are done when ${doneWhen}`)} Then, and not before, call finish with your closing words in its "say".`,
    CONTEXT_RULE,
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** The person's own day: models are poor at weekdays, and have no clock. */
export function today(): string {
  const now = new Date()
  const day = new Date(+now - now.getTimezoneOffset() * 6e4).toJSON().slice(0, 10)
  return `${'Sun Mon Tues Wednes Thurs Fri Satur'.split(' ')[now.getDay()]}day ${day}`
}
