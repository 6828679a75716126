export * from './core.ts'
export { type AgentDefaults, AgentProvider } from './react/provider.ts'
export {
  type BotActions,
  type UseBotOptions,
  type UseBotResult,
  useBot,
  useDraft,
  useStreamingMessage,
} from './react/use-bot.ts'
export * from './react/use-conversations.ts'
export * from './react/use-form.ts'
export type { LiveForm } from './react/use-live-form.ts'
export * from './react/use-office.ts'
export * from './react/use-office-state.ts'
export { type UseSkillResult, useSkill } from './react/use-skill.ts'
