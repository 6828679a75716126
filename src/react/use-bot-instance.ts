'use client'
import { useEffect } from 'react'
import { assembleBot } from '../core/bot/bot.ts'
import type { Bot, BotOptions, BotTypesOf, Skill, ToolsFor } from '../core/bot/contract.ts'
import { internalsOf } from '../core/bot/internals.ts'
import { type BotSettings, toSettings } from '../core/bot/options.ts'
import { formSupportOf } from '../core/bot/skill-registry.ts'
import { loadFileReader } from '../core/files/prepare-file.ts'
import type { Adapter } from '../core/model/adapter.ts'
import type { Schema } from '../core/model/schema.ts'
import { isRecord } from '../core/plain-data.ts'
import { loadChunk } from '../core/promises.ts'
import type { ClientInternals } from './client.ts'
import type { Instance } from './instance-cache.ts'
import { useDefaults, useFirstMemory } from './provider.ts'
import { useCommit } from './use-commit.ts'
import { useInstance } from './use-instance.ts'

export interface UseBotOptions<S extends Schema | undefined = undefined, T = ToolsFor<S>, K = Skill>
  extends Omit<BotOptions<S, T, K>, 'adapter'> {
  /** Default: the `AgentProvider`'s. */
  adapter?: Adapter
}

function createInstance(settings: BotSettings, client: ClientInternals): Instance & { bot: Bot } {
  const bot = assembleBot(settings, {
    fileReader: loadFileReader,
    engine: async () => (await loadChunk(import('../core/bot/engine.ts'))).createEngine,
    callRunner: async () => (await loadChunk(import('../core/loop/run-calls.ts'))).runCalls,
    formSupport: async () => (await loadChunk(import('../core/bot/form-extension.ts'))).formSupport,
    defaultMemory: settings.id === undefined ? undefined : client.defaultMemory,
  })
  function isIdle(): boolean {
    const { isSaved, isWorking } = internalsOf(bot).session.store.getState()
    return isSaved && !isWorking
  }
  return { bot, isIdle, load: () => bot.ready, save: internalsOf(bot).session.save, stop: bot.stop, close: bot.close }
}

/** Gets the bot for options, an id or a bot, and starts loading it. Unlike `useBot`, this causes no renders. */
export function useBotInstance<
  S extends Schema | undefined = undefined,
  T extends ToolsFor<S> = Record<never, never>,
  K extends Skill = never,
>(source: UseBotOptions<S, T, K> | Bot<unknown> | string): Bot<Record<string, unknown>, BotTypesOf<S, T, K>> {
  const given = isRecord(source) && 'store' in source ? (source as Bot) : undefined
  const isLookup = typeof source === 'string'
  const options = (isLookup ? { id: source } : { ...(!given && source) }) as Partial<BotOptions>
  const { adapter, memory, scope, client } = useDefaults(options)
  const firstMemory = useFirstMemory(memory, scope)
  const key = { scope, id: options.id, memory: options.id === undefined ? undefined : firstMemory }
  const settings = given || isLookup ? undefined : toSettings({ ...options, ...key, adapter } as BotOptions)
  if (settings) formSupportOf(settings.skills[0])?.checkSchema('useBot', settings)
  // Until a component gives options for its id, a bot shows and saves its conversation but has no model to ask.
  const create = (): Instance & { bot: Bot } => createInstance(settings ?? { ...key, skills: [], tools: {} }, client)
  const bot =
    useInstance(client.cache, given ? undefined : { kind: 'bot', ...key, isLookup, create })?.bot ?? (given as Bot)
  useCommit(() => settings && internalsOf(bot).configure(settings))
  useEffect(() => {
    if (!given) return
    // Each component adds a function of its own, so that one unmount does not remove the bot for the others.
    const save = (): unknown => internalsOf(given).session.save()
    void given.ready
    client.externalSaves.add(save)
    return () => void client.externalSaves.delete(save)
  }, [given, client])
  return bot as Bot<Record<string, unknown>, BotTypesOf<S, T, K>>
}
