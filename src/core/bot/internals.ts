import type { AgentError } from '../error.ts'
import type { Emit, Subscribe } from '../events.ts'
import type { Form, FormOwner, FormRecord, FormSettings } from '../form/state/contract.ts'
import type { Agent } from '../loop/agent.ts'
import type { ConversationState, PersistedState } from '../loop/conversation-state.ts'
import type { Lock } from '../memory/saver.ts'
import type { MaybePromise } from '../promises.ts'
import type { Session } from '../session/session.ts'
import type { Bot, BotEvents, Skill, SkillEvents } from './contract.ts'
import type { Extension } from './extensions.ts'
import type { BotSettings } from './options.ts'
import type { ToolScope } from './tool-scope.ts'

export interface PersistedBotState extends PersistedState {
  /** The active skill's name. If it is absent or unknown, the first skill is active. */
  skill?: string
  /** Each form's record, by skill name. The bot's own form is under `''`. */
  forms: Record<string, FormRecord>
  /** What `setModel` chose, by skill name. */
  models: Record<string, string>
}

export type StoredBotState = PersistedBotState & ConversationState

/** All of the code that forms need. Each skill carries it, so a chat without a form never loads it. */
export interface FormSupport extends Pick<FormOwner, 'createRules'> {
  checkSchema(where: string, settings: FormSettings): void
  createExtension(internals: BotInternals): Extension
  submit(form: Form): Promise<void>
}

export interface BotForm extends Form {
  name: string
  on: Subscribe<SkillEvents>
  submitLock: Lock
}

/** Skills are identified by name, so a skill that is written inline stays the same across renders. */
export interface SkillRegistry {
  /** Adds a skill that the bot's options do not list, or replaces the skill of the same name. */
  register(skill: Skill): void
  refresh(skill: Skill): void
  formSupport(): FormSupport | undefined
  addFormSupport(support: FormSupport | undefined): void
  lacksFormSupport(): boolean
  list(): Skill[]
  find(name: string | undefined): Skill | undefined
  active(savedName?: string): Skill | undefined
  /** The form that is bound to an app's values in this page, or else the saved one. */
  formOf(name: string): BotForm
  savedFormOf(name: string): BotForm
  /**
   * Puts a bound form in place, and returns a function that takes it out. Meanwhile, a skill that the bot's options do
   * not list is the active one in this page.
   */
  bind(form: BotForm, skillName: string | undefined): () => void
  /** Makes the saved choice of skill count again, after `setSkill`. */
  releaseBoundSkills(): void
  /** Holds turns and submitting back until a form has been bound. `binding` must not reject. */
  waitFor(binding: Promise<void>): void
  pendingBindings(): Promise<unknown> | undefined
  openedForms(): BotForm[]
  /** The form that the person sees and the model fills: the skill's if that has a schema, and else the bot's. */
  fieldsForm(skill: Skill | undefined): BotForm
  completionForm(skill: Skill | undefined): BotForm
}

/** What this folder and the hooks know of a bot beyond its public methods. */
export interface BotInternals {
  session: Session<StoredBotState>
  skills: SkillRegistry
  extensions: Set<Extension>
  toolScope: ToolScope
  callRunner: Agent['callRunner']
  formSupport(): MaybePromise<FormSupport>
  /** Adds the form's code to a bot that has a schema of its own and no skill. */
  loadFormSupport(): Promise<void>
  emit: Emit<BotEvents>
  bot(): Bot
  settings(): BotSettings
  configure(settings: BotSettings): void
  showError(error: AgentError): void
}

/** Keyed by store, because tools get a copy of the bot, and the copy shares the store. */
export const internalsByStore = new WeakMap<object, BotInternals>()

export const internalsOf = (bot: Pick<Bot, 'store'>): BotInternals => internalsByStore.get(bot.store) as BotInternals
