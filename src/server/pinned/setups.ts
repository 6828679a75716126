import { assembleBot } from '../../core/bot/bot.ts'
import type { BotOptions, Skill } from '../../core/bot/contract.ts'
import { createEngine, requestSetupOf } from '../../core/bot/engine.ts'
import { formSupport } from '../../core/bot/form-extension.ts'
import { internalsOf } from '../../core/bot/internals.ts'
import { toSettings } from '../../core/bot/options.ts'
import { runCalls } from '../../core/loop/run-calls.ts'
import type { Tools } from '../../core/loop/tool.ts'
import type { Adapter, ModelRequest } from '../../core/model/adapter.ts'
import type { Schema } from '../../core/model/schema.ts'
import type { OfficeOptions } from '../../core/office/contract.ts'
import { roleOf } from '../../core/office/office-agent.ts'
import { toOfficeSettings } from '../../core/office/options.ts'
import type { PlainRecord } from '../../core/plain-data.ts'

/** A bot's options, as the page has them. Only those that shape a request are read. */
export type PinnedBot = Omit<BotOptions, 'adapter' | 'stateSchema' | 'state' | 'tools'> & {
  stateSchema?: Schema
  state?: PlainRecord
  tools?: Tools<never> | ((tool: never) => Tools<never>)
}

export type PinnedOffice = OfficeOptions<Schema | undefined>

/** All of a request that the app has written, as the page would build it from the same options. */
export interface Setup extends Pick<ModelRequest, 'system' | 'tools' | 'form' | 'isTask' | 'model'> {
  /** The server's tools that this agent must not be offered. */
  restricted?: string[]
}

export interface AgentSetups {
  type: 'manager' | 'worker'
  name: string
  plain: Setup
  /** For a task that asks for the office's `resultSchema`. */
  withResult?: Setup
}

/** The options are checked as a page's would be. These bots and offices only build requests, and never send one. */
const NO_ADAPTER: Adapter = {
  async *stream() {},
  serverTools: async () => ({}),
}

/** By skill name, in the order of the options. The last, under '', is for a page with no active skill. */
export function botSetupsOf(options: PinnedBot): Map<string, Setup> {
  const settings = toSettings({ ...options, adapter: NO_ADAPTER, id: undefined, memory: undefined } as BotOptions)
  formSupport.checkSchema("createProxyHandler's bot", settings)
  function setupOf(skills: Skill[]): Setup {
    const bot = assembleBot(
      { ...settings, skills },
      { engine: () => createEngine, callRunner: () => runCalls, formSupport },
    )
    const { system, tools, form, model } = requestSetupOf(internalsOf(bot))
    return { system, tools, form, model }
  }
  return new Map(settings.skills.map((skill) => [skill.name, setupOf([skill])])).set('', setupOf([]))
}

export function agentSetupsOf(options: PinnedOffice): AgentSetups[] {
  const office = toOfficeSettings({ ...options, adapter: NO_ADAPTER })
  return [office.manager, ...office.workers].map((config) => {
    const setupOf = (resultSchema?: Schema): Setup => ({
      ...roleOf(office, config, resultSchema, () => {}).setup,
      restricted: config.restrictedOnServer,
    })
    const type = config === office.manager ? 'manager' : 'worker'
    return {
      type,
      name: config.name,
      plain: setupOf(),
      withResult: office.resultSchema && setupOf(office.resultSchema),
    }
  })
}
