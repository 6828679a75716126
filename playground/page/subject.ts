import { type BotEvents, type OfficeEvents, useBot, useOffice, useSkill } from 'frontoffice'
import { useEffect } from 'react'
import { type Standing, standingOf } from '../demo/script.ts'
import { research } from '../examples/office/office.ts'
import type { Recorder } from './recorder.ts'

/** An example's bot or office, as the page around it needs it. The same id is the same one anywhere in a page. */
export interface Subject {
  standing: Standing
  isBusy: boolean
  isWaiting: boolean
  state: unknown
  say(text: string): void
}

const SHARED_EVENTS = ['did-reply', 'did-request-approval', 'did-finish-tool', 'did-fail-tool'] as const
const BOT_EVENTS: (keyof BotEvents)[] = [
  ...SHARED_EVENTS,
  'did-fail',
  'did-finish',
  'did-set-skill',
  'did-update-state',
]
const OFFICE_EVENTS: (keyof OfficeEvents)[] = [...SHARED_EVENTS, 'did-start-task', 'did-finish-task']
const SKILL_EVENTS = ['did-update-state'] as const

function useRecording<Name extends string>(
  source: { on(name: Name, listener: (payload: unknown) => void): () => void } | undefined,
  names: readonly Name[],
  recorder: Recorder,
): void {
  useEffect(() => {
    const stops = names.map((name) => source?.on(name, (payload) => recorder.hear(name, payload)))
    return () => {
      for (const stop of stops) stop?.()
    }
  }, [source, names, recorder])
}

export function useBotSubject(recorder: Recorder, id: string): Subject {
  const { bot, status, messages, approvals, isDone, sendMessage } = useBot(id)
  const { name, state, errors, progress } = useSkill(bot)
  useRecording(bot, BOT_EVENTS, recorder)
  useRecording(name ? bot.skill() : undefined, SKILL_EVENTS, recorder)
  return {
    standing: standingOf(bot),
    isWaiting: approvals.length > 0,
    isBusy: status !== 'idle' && status !== 'error',
    state: {
      status,
      isDone,
      skill: name && { name, state, errors, stillNeeded: progress.remaining },
      botState: bot.getState(),
      approvals,
      messageCount: messages.length,
      usage: bot.getUsage(),
    },
    say: sendMessage,
  }
}

export function useOfficeSubject(recorder: Recorder): Subject {
  const { office, tasks, approvals, isLoaded, executeTask } = useOffice(research)
  useRecording(office, OFFICE_EVENTS, recorder)
  return {
    standing: { said: tasks.map(({ title }) => title), state: {}, isFinished: false },
    isWaiting: approvals.length > 0,
    isBusy: !isLoaded || tasks.some(({ status }) => status === 'queued' || status === 'running'),
    state: {
      approvals,
      tasks: tasks.map(({ title, status, usage, delegations }) => ({
        title,
        status,
        usage,
        workers: delegations.map(({ agentName, status }) => `${agentName}: ${status}`),
      })),
    },
    say: (text) => executeTask({ title: text, description: text }),
  }
}
