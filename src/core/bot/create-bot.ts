import { loadFileReader } from '../files/prepare-file.ts'
import { runCalls } from '../loop/run-calls.ts'
import type { InputOf, Schema } from '../model/schema.ts'
import { assembleBot } from './bot.ts'
import type { Bot, BotOptions, BotTypesOf, Skill, ToolsFor } from './contract.ts'
import { createEngine } from './engine.ts'
import { formSupport } from './form-extension.ts'
import { toSettings } from './options.ts'

/** Makes a bot. Nothing is read, written or sent until `ready` or the first action. */
export function createBot<
  S extends Schema | undefined = undefined,
  T extends ToolsFor<S> = Record<never, never>,
  K extends Skill = never,
>(options: BotOptions<S, T, K>): Bot<InputOf<S>, BotTypesOf<S, T, K>> {
  const settings = toSettings(options)
  formSupport.checkSchema('createBot', settings)
  const dependencies = {
    fileReader: loadFileReader,
    engine: () => createEngine,
    callRunner: () => runCalls,
    formSupport,
  }
  return assembleBot(settings, dependencies) as Bot<InputOf<S>, BotTypesOf<S, T, K>>
}
