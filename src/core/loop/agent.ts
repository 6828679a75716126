import type { AgentError } from '../error.ts'
import type { Emit } from '../events.ts'
import type { Adapter, Usage } from '../model/adapter.ts'
import type { AssistantMessage, ToolCall } from '../model/message.ts'
import type { Brief } from '../model/request.ts'
import type { WindowOptions } from '../model/window.ts'
import type { Approval, ConversationStore, Relayed } from './conversation-state.ts'
import type { Tool, ToolContext } from './tool.ts'

export type AgentTool = Tool<never, never> & Pick<ToolCall, 'builtIn'>

/** What a tool that runs agents of its own is handed besides. */
export interface DelegatingContext extends ToolContext {
  /** Puts its agents' approvals in this conversation's queue, in place of those that it relayed before. */
  relay(approvals: Relayed[]): void
  spend(usage: Usage): void
}

export interface AgentSettings extends WindowOptions {
  adapter: Adapter
  maxIterations: number
  locale?: string
}

export interface LoopEvents {
  'did-reply': AssistantMessage
  'did-request-approval': Approval
  /** A call has its outcome, whichever that is. */
  'did-finish-tool': ToolCall
  'did-fail-tool': { call: ToolCall; error: AgentError }
  'did-fail': AgentError
}

/** What makes the loop a bot, a manager or a worker. Each part is asked for when it is needed, so it is never stale. */
export interface Agent {
  settings(): AgentSettings
  /** Called as each request leaves. */
  brief(): Brief
  toolsFor(skill: string | undefined): Record<string, AgentTool>
  contextFor(skill: string | undefined): Omit<ToolContext, 'signal' | 'key' | 'callId'>
  emit: Emit<LoopEvents>
}

export interface Turn {
  agent: Agent
  store: ConversationStore
  /** Once this aborts, the turn writes nothing more: whoever aborted it has wound the conversation down. */
  signal: AbortSignal
  /** Resolves when memory holds the conversation as it is now, or has failed to. */
  save(): Promise<void> | undefined
  /** Whether the app has asked the model to speak since the last request left. */
  mustSpeak(): boolean
  willAsk(): void
  onReply(reply: AssistantMessage): void
}
