import { createBot, defineSkill, guided } from 'frontoffice/core'
import { scriptedAdapter } from 'frontoffice/testing'
import { afterEach, beforeEach, vi } from 'vitest'

/** Friday 5 March 2027. */
export function onAFriday() {
  beforeEach(() => vi.useFakeTimers({ now: new Date(2027, 2, 5, 10), toFake: ['Date'] }))
  afterEach(() => vi.useRealTimers())
}

/** A small model that gives `answers[key]` for each key that it is asked, and `text` when it is to write. */
function smallModel() {
  const model = { answers: {}, text: '' }
  const adapter = scriptedAdapter(({ responseSchema }) => {
    if (!responseSchema) return [model.text].flat().length > 1 ? model.text.shift() : `${model.text}`
    const keys = Object.keys(responseSchema.properties)
    return JSON.stringify(Object.fromEntries(keys.map((key) => [key, model.answers[key] ?? 'unknown'])))
  })
  return Object.assign(model, { adapter, requests: adapter.requests })
}

export const jobOf = (stateSchema, options) =>
  defineSkill({ name: 'job', yourJobIfYouChooseToAcceptItIs: 'to take an order', stateSchema, ...options })

/** A guided bot with one form. `say(text, answers)` resolves to the reply, with the model pointing at `answers`. */
export function guidedForm(stateSchema, { skill, guidedOptions, through = (adapter) => adapter, ...options } = {}) {
  const model = smallModel()
  const bot = createBot({
    adapter: through(guided(model.adapter, guidedOptions)),
    youAre: 'a clerk',
    locale: 'en-GB',
    ...(stateSchema && { skill: jobOf(stateSchema, skill) }),
    ...options,
  })
  const entries = () => bot.skill().serialize().entries
  return {
    bot,
    model,
    state: () => bot.skill().getState(),
    suggestions: () =>
      Object.fromEntries(
        Object.entries(entries()).flatMap(([path, { suggestion }]) =>
          suggestion === undefined ? [] : [[path, suggestion]],
        ),
      ),
    say(text, answers = {}) {
      model.answers = answers
      return bot.sendMessage(text)
    },
  }
}
