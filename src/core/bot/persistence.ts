import { recoverRecord } from '../form/state/record-reader.ts'
import { blankConversation } from '../loop/conversation-state.ts'
import { recover } from '../loop/end-turn.ts'
import type { SavingHooks } from '../memory/saver.ts'
import { fromSnapshot, persistedPart, readSnapshot, toSnapshot } from '../memory/snapshot.ts'
import { copyJson, mapValues } from '../plain-data.ts'
import type { Bot } from './contract.ts'
import type { Drafts } from './drafts.ts'
import type { BotForm, BotInternals, PersistedBotState } from './internals.ts'
import type { BotSettings } from './options.ts'
import { openingMessages } from './user-message.ts'

export const openingStateOf = (settings: BotSettings): PersistedBotState => ({
  ...blankConversation(),
  messages: openingMessages(settings),
  skill: undefined,
  forms: {},
  models: {},
})

type BotPersistence = SavingHooks & Pick<Bot, 'serialize' | 'unserialize'>

export function createBotPersistence(
  { session, skills }: BotInternals,
  drafts: Drafts,
  opening: () => PersistedBotState,
): BotPersistence {
  const { getState } = session.store
  const savedForms = (): BotForm[] => Object.keys(getState().forms).map(skills.savedFormOf)
  const persistence: BotPersistence = {
    toStorable: (state) => ({
      ...state,
      forms: mapValues(getState().forms, (_, name) => skills.savedFormOf(name).storable()),
    }),
    locks: () => savedForms().map(({ submitLock }) => submitLock),
    willReplace() {
      drafts.reset()
      // A bound form stays as it is, because its values are the app's.
      for (const { name } of skills.openedForms()) skills.savedFormOf(name).reset()
    },
    didRestore: (isFirst) => Promise.all(savedForms().map((form) => form.rules()?.didRestore(isFirst))),
    serialize: () => copyJson(toSnapshot(persistence.toStorable(persistedPart(getState(), opening())))),
    unserialize(snapshot) {
      const saved = fromSnapshot(copyJson(readSnapshot(snapshot)))
      const restored = persistedPart({ ...opening(), ...saved }, opening())
      session.replace(() => {
        const { runner, stopId, ...recovered } = recover(restored)
        const replacement = { ...recovered, forms: mapValues(restored.forms, recoverRecord) }
        persistence.willReplace()
        session.conversation.stop(replacement)
        return persistence.didRestore(true)
      })
    },
  }
  return persistence
}
