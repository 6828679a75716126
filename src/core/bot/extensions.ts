import type { Redactor } from '../form/privacy/redact.ts'
import type { AgentTool } from '../loop/agent.ts'
import type { ModelForm } from '../model/model-form.ts'
import type { InferFacts } from '../model/request.ts'
import type { Facts, StoredReply } from '../model/transcript.ts'
import { assertOption, checkOptions } from '../options.ts'
import { isRecord, mapValues, toJson } from '../plain-data.ts'
import type { BotExtension, Skill } from './contract.ts'
import { resolveTools } from './options.ts'

/** Gives a bot tools or context, for its active `skill`. The form, the bot's options and `bot.use` each add one. */
export interface Extension {
  tools?(skill: Skill | undefined): Record<string, AgentTool>
  /**
   * Called for each request. `instructions` join the system prompt, so they should rarely change. `toFact` redacts
   * private values in a text and shortens it.
   */
  describe?(
    skill: Skill | undefined,
    toFact: (text: string) => string,
  ): { facts?: Facts; inferFacts?: InferFacts; instructions?: string; form?: ModelForm }
  createRedactor?(): Redactor
  undo?(reply: StoredReply): void
}

export function toolsOf(extensions: Set<Extension>, skill?: Skill): Record<string, AgentTool> {
  const tools = [...extensions].flatMap((extension) => Object.entries(extension.tools?.(skill) ?? {}))
  // Built-in tools go first, so that the order in a request does not depend on when the form's code loaded.
  return Object.fromEntries(tools.sort(([, a], [, b]) => Number(!a.hidden) - Number(!b.hidden)))
}

export function toExtension(given: BotExtension): Extension {
  checkOptions('use', given, { facts: 'any', tools: 'any' })
  const { facts = {} } = given
  const tools = resolveTools(given.tools)
  const areFactsValid = isRecord(facts) || typeof facts === 'function'
  assertOption(areFactsValid, 'use', '"facts" must be an object, or a function that returns one.')
  return {
    tools: () => tools,
    describe: (_, toFact) => ({
      // Each fact is sent as JSON, so that a line break in it cannot look like the start of another fact.
      facts: mapValues(typeof facts === 'function' ? facts() : facts, (fact) => toFact(toJson(fact) ?? '')),
    }),
  }
}
