export * from './core.ts'
export type { Attachment, Refusal } from './react/outbox.ts'
export { type AgentDefaults, AgentProvider } from './react/provider.ts'
export {
  type BotActions,
  type UseBotOptions,
  type UseBotResult,
  useBot,
  useDraft,
  useStreamingMessage,
} from './react/use-bot.ts'
export * from './react/use-composer.ts'
export * from './react/use-conversations.ts'
export * from './react/use-form.ts'
export * from './react/use-has-form.ts'
export type { LiveForm } from './react/use-live-form.ts'
export * from './react/use-office.ts'
export * from './react/use-office-state.ts'
export { type UseSkillResult, useSkill } from './react/use-skill.ts'
export { useAnnounce } from './ui/announcer.tsx'
export * from './ui/chat/agent-chat.tsx'
export * from './ui/chat/chat-root.tsx'
export * from './ui/chat/composer.tsx'
export { type ChatComponents, type ChatMessageProps, type ToolViewProps, useChatBot } from './ui/chat/context.ts'
export * from './ui/chat/form-panel.tsx'
export * from './ui/chat/launcher.tsx'
export * from './ui/chat/message.tsx'
export * from './ui/chat/notices.tsx'
export * from './ui/chat/suggestions.tsx'
export * from './ui/chat/thread.tsx'
export * from './ui/chat/tool-card.tsx'
export { FormProgress, StateForm } from './ui/form/exported.tsx'
export type { ControlProps, FieldComponents } from './ui/form/scope.ts'
export type { StateFormProps } from './ui/form/state-form.tsx'
export { Markdown, type MarkdownProps } from './ui/markdown/markdown.tsx'
export { OfficeView, type OfficeViewProps } from './ui/office/office-view.tsx'
export { type Strings, StringsProvider } from './ui/strings.ts'
export * from './ui/threads/thread-list.tsx'
