'use client'

import { useStore } from 'zustand'
import { backstageOf } from '../core/bot/bot.ts'
import type { Bot } from '../core/bot/contract.ts'

/** Whether the bot has a form to show under its active skill. It loads none of the form's code. */
export function useHasForm(bot: Pick<Bot, 'store'>): boolean {
  const { repertoire, settings } = backstageOf(bot)
  return useStore(bot.store, () => !!(repertoire.active()?.stateSchema ?? settings().stateSchema))
}
