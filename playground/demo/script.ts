import type { Adapter, Bot, ModelRequest, Skill, Usage } from 'frontoffice/core'
import { type ScriptedResponse, scriptedAdapter } from 'frontoffice/testing'
import { readScene, type Scene } from './scene.ts'

/** Where a conversation stands, as the person sees it. */
export interface Standing extends Pick<Scene, 'said' | 'state' | 'isFinished'> {
  skill?: string
}

/** Stands in for a model. The loop, the tools and the form that it drives are the real ones. */
export interface Script {
  respond(scene: Scene): ScriptedResponse
  /** What the person might say next. The first leads to the end of the demo, where there are none. */
  replies(standing: Standing): string[]
}

export const PUZZLED = 'I’m only a script, so that one is beyond me.'
export const ALL_DONE = 'We’re all done here. Start over to go again, or pick a real model to keep talking.'

export function standingOf(bot: Bot): Standing {
  const { messages, skill } = bot.store.getState()
  return {
    skill,
    state: { ...bot.getState(), ...bot.skill().getState() },
    said: messages.filter(({ role }) => role === 'assistant').map(({ text }) => text),
    isFinished: bot.getIsDone(),
  }
}

/** Plays the script of whichever skill is active. The first skill starts. */
export function bySkill(...parts: [[Skill, Script], ...[Skill, Script][]]): Script {
  const choose = (isActive: (skill: Skill) => boolean): Script =>
    (parts.find(([skill]) => isActive(skill)) ?? parts[0])[1]
  return {
    respond: (scene) => choose((skill) => scene.system.includes(skill.yourJobIfYouChooseToAcceptItIs)).respond(scene),
    replies: (standing) => choose(({ name }) => name === standing.skill).replies(standing),
  }
}

/** How much of `text` repeats the start of `before`: the part that a provider can serve from its cache. */
function sharedLength(before: string, text: string): number {
  let length = 0
  while (length < before.length && before[length] === text[length]) length++
  return length
}

/** `paceMs` is the pause between pieces of a reply. */
export function demoAdapter(script: Script, paceMs = 18): Adapter {
  const lastPrompts = new Map<string, string>()

  /** At four characters a token, and with a cache that never expires. */
  function estimate({ system, tools, messages }: ModelRequest, response: ScriptedResponse): Usage {
    const prompt = JSON.stringify([system, tools, messages], (key, value) => (key === 'base64' ? '' : value))
    const cached = sharedLength(lastPrompts.get(system) ?? '', prompt)
    lastPrompts.set(system, prompt)
    const tokens = (chars: number): number => Math.round(chars / 4)
    return { input: tokens(prompt.length), cacheRead: tokens(cached), output: tokens(JSON.stringify(response).length) }
  }

  return scriptedAdapter(
    (request) => {
      const response = script.respond(readScene(request))
      return { delayMs: paceMs * 14, ...response, usage: estimate(request, response) }
    },
    { chunkSize: 6, chunkDelayMs: paceMs },
  )
}
