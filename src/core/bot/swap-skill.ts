import type { Conversation } from '../loop/conversation.ts'
import { andThen, type MaybePromise } from '../waiting.ts'
import type { Skill } from './contract.ts'
import type { BotParts, Repertoire } from './repertoire.ts'

/** Makes a skill the active one, with its job not done. Resolves when it has spoken, if asked to, and all is saved. */
export function swapSkill(
  { store, emit, save }: BotParts,
  { jobOf, targetOf }: Repertoire,
  conversation: Conversation,
  skill: Skill,
  { state, respond }: { state?: unknown; respond?: boolean },
): MaybePromise<unknown> {
  const fill = async (): Promise<void> => jobOf(skill).update(state)
  const isMidTurn = store.getState().isWorking
  store.set({ skill: skill.name })
  for (const form of [jobOf(skill), targetOf(skill)]) form.setDone(false)
  // A value that does not fit stays in the form as a draft, with its error.
  const filling = state && fill().catch(() => {})
  emit('did-set-skill', { skill: skill.name })
  return andThen<unknown, unknown>(filling, () => {
    // A failure to speak is in the store's `error`. It must not fail the tool or `onDone` that swapped.
    const speaking = respond && conversation.speak().catch(() => {})
    // Whoever swaps during a turn is part of it, and would wait for itself.
    return (!isMidTurn && speaking) || save()
  })
}
