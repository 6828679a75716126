import type { Script } from '../../demo/script.ts'
import { demo as officeDemo, QUESTIONS } from '../office/demo.ts'

const HANDING_OVER = 'I’ll put the team on it.'

export const demo: Script = {
  respond(scene) {
    const { system, text, results } = scene
    if (!system.includes('an adviser')) return officeDemo.respond(scene)
    if (results[0])
      return { text: results[0].isError ? 'The team didn’t get to finish. Ask me again.' : results[0].text }
    if (text.split(' ').length < 3) return { text: 'Ask me about the stations, the weather, the money or the riders.' }
    return { text: HANDING_OVER, calls: [{ name: 'research', input: { task: text } }] }
  },
  replies: ({ said }) => QUESTIONS.slice(said.filter((text) => text === HANDING_OVER).length),
}
