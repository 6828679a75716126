import { expect } from 'vitest'

/** Fails unless the strictest provider would take the request's messages in this order. */
export function expectAcceptable({ messages }) {
  expect(messages[0]?.role, 'the first message').toBe('user')
  expect(messages.at(-1).role, 'the last message').not.toBe('assistant')
  const ids = new Set()
  let unanswered = []
  messages.forEach((message, index) => {
    if (message.role === 'tool') {
      expect(message.callId, 'results follow their calls, in order').toBe(unanswered.shift())
      expect(message.text.trim(), 'a result').not.toBe('')
      return
    }
    expect(unanswered, 'calls without a result').toEqual([])
    if (message.role === 'user') expect(messages[index - 1]?.role, 'what comes before a user message').not.toBe('tool')
    const calls = message.toolCalls ?? []
    expect(Boolean(message.text.trim() || calls.length || message.images?.length), 'a message has content').toBe(true)
    for (const { id, name, input } of calls) {
      expect(ids.has(id), `the id ${id} is used once`).toBe(false)
      expect(name).toMatch(/^[\w-]{1,64}$/)
      expect(Object.getPrototypeOf(input)).toBe(Object.prototype)
      ids.add(id)
    }
    unanswered = calls.map(({ id }) => id)
  })
  expect(unanswered, 'calls without a result').toEqual([])
}

/** A request's `form` is for `guided`, and no model is sent it. */
export function expectToBeginWith({ form: _, ...request }, { form: __, ...earlier }) {
  expect({ ...request, messages: request.messages.slice(0, earlier.messages.length) }).toEqual(earlier)
}

export const isNote = ({ role, text }) =>
  role === 'user' && /^(<context>|\(The conversation begins|\(Earlier)/.test(text)

/** The texts of a request's messages, without the kit's own notes. */
export const spokenIn = ({ messages }) => messages.filter((message) => !isNote(message)).map(({ text }) => text)
