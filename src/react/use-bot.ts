'use client'

import { useEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { assembleBot, backstageOf } from '../core/bot/bot.ts'
import type { Bot, BotOptions, BotState, MessageInput } from '../core/bot/contract.ts'
import { type BotSettings, toSettings } from '../core/bot/options.ts'
import { toAgentError } from '../core/error.ts'
import type { ConversationState, ReadonlyStore } from '../core/loop/conversation-state.ts'
import type { Adapter } from '../core/model/adapter.ts'
import type { AssistantMessage } from '../core/model/message.ts'
import type { InputOf, Schema } from '../core/model/schema.ts'
import type { PlainRecord } from '../core/plain-data.ts'
import { demand } from '../core/setup.ts'
import { fetched } from '../core/waiting.ts'
import { useCommit, useResident } from './lifetime.ts'
import { pageMemory } from './page-memory.ts'
import { useDefaults } from './provider.ts'

export interface UseBotOptions<S extends Schema | undefined = undefined> extends Omit<BotOptions<S>, 'adapter'> {
  /** Default: the `AgentProvider`'s. */
  adapter?: Adapter
}

/** None of these rejects. A failure sets `error`, and the promise resolves to nothing. */
export interface BotActions {
  sendMessage(message: MessageInput, onReply?: (text: string) => void): Promise<string | undefined>
  retry(): Promise<string | undefined>
  editMessage(messageId: string, text: string): Promise<string | undefined>
  regenerate(messageId?: string): Promise<string | undefined>
  approve(callId: string): Promise<boolean | undefined>
  deny(callId: string, reason?: string): Promise<boolean | undefined>
  answer(callId: string, value: unknown): Promise<boolean | undefined>
  stop(): void
  dismissError(): void
}

export interface UseBotResult<State = PlainRecord>
  extends BotActions,
    Pick<BotState, 'status' | 'messages' | 'queued' | 'approvals' | 'error' | 'saveError'> {
  bot: Bot<State>
  isDone: boolean
}

/** Wraps an action of a bot so that its failure becomes the bot's `error`. */
export const reporting =
  <Args extends unknown[], Result>(bot: object, action: (...args: Args) => Promise<Result>) =>
  (...args: Args): Promise<Result | undefined> =>
    action(...args).catch((thrown) => void backstageOf(bot).report(toAgentError(thrown, 'invalid-input')))

/** Stands in until the component that has the options for an id renders. */
const unconfigured = (id: string): Adapter => ({
  stream: () =>
    demand(false, `useBot("${id}")`, 'render useBot(options) or <AgentChat> with this id as well.') as never,
})

/** The bot for some options, an id or a bot, with its loading started. Unlike `useBot` it subscribes to nothing. */
export function useBotInstance<S extends Schema | undefined = undefined>(
  source: UseBotOptions<S> | Bot<unknown> | string,
): Bot {
  const given = typeof source === 'object' && 'store' in Object(source) ? (source as Bot) : undefined
  const options = typeof source === 'string' ? { id: source } : given ? {} : (source as UseBotOptions<S>)
  const { adapter, memory, scope } = useDefaults({ ...options } as UseBotOptions)
  const { id } = { ...options } as UseBotOptions
  const place = { scope, memory: id === undefined ? undefined : memory }
  const settings =
    given || typeof source === 'string' ? undefined : toSettings({ ...options, ...place, adapter } as BotOptions)

  const kept = useResident('bot', scope, id, () => {
    const standIn: BotSettings = {
      ...place,
      id,
      adapter: unconfigured(`${id}`),
      youAre: '',
      skills: [],
      tools: {},
      maxIterations: 1,
    }
    const resident = assembleBot(settings ?? standIn, {
      engine: async () => (await fetched(import('../core/bot/engine.ts'))).createEngine,
      defaultMemory: id === undefined ? undefined : pageMemory,
    })
    const isAtRest = (): boolean => {
      const { isSaved, isWorking } = resident.store.getState()
      return isSaved && !isWorking
    }
    return { resident, isAtRest }
  })
  useCommit(() => void (settings && backstageOf(kept).configure(settings)))
  useEffect(() => void given?.ready, [given])
  return given ?? kept
}

/** A conversation and its actions. It does not render while a reply streams: `useStreamingMessage` does. */
export function useBot<State>(bot: Bot<State>): UseBotResult<State>
export function useBot<S extends Schema | undefined = undefined>(
  options: UseBotOptions<S> | string,
): UseBotResult<InputOf<S>>
export function useBot(source: UseBotOptions<Schema | undefined> | Bot<unknown> | string): UseBotResult {
  const bot = useBotInstance(source)
  const state = useStore(
    bot.store,
    useShallow(({ status, messages, queued, approvals, error, saveError }) => ({
      status,
      messages,
      queued,
      approvals,
      error,
      saveError,
      isDone: bot.getIsDone(),
    })),
  )
  const actions = useMemo(
    (): BotActions => ({
      sendMessage: reporting(bot, bot.sendMessage),
      retry: reporting(bot, bot.retry),
      editMessage: reporting(bot, bot.editMessage),
      regenerate: reporting(bot, bot.regenerate),
      approve: reporting(bot, bot.approve),
      deny: reporting(bot, bot.deny),
      answer: reporting(bot, bot.answer),
      stop: bot.stop,
      dismissError: () => backstageOf(bot).report(undefined),
    }),
    [bot],
  )
  return { bot, ...state, ...actions }
}

/** The reply being written, about 20 times a second. It has its id already, and joins `messages` under it. */
export const useStreamingMessage = (bot: { store: ReadonlyStore<ConversationState> }): AssistantMessage | undefined =>
  useStore(bot.store, (state) => state.streaming)

/** The composer's text, which is saved with the conversation. */
export const useDraft = (bot: Pick<Bot, 'store' | 'setDraft'>): [string, (text: string) => void] => [
  useStore(bot.store, (state) => state.draft),
  bot.setDraft,
]
