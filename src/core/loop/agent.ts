import type { AgentError } from '../error.ts'
import type { Emit } from '../events.ts'
import type { Adapter, Usage } from '../model/adapter.ts'
import type { WindowOptions } from '../model/context-window.ts'
import type { Approval, AssistantMessage, ToolCall } from '../model/message.ts'
import type { RequestSetup } from '../model/request.ts'
import type { RequestOrigin, ServerToolList } from '../model/server-tools.ts'
import type { CallTraits, StoredReply } from '../model/transcript.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { MaybePromise } from '../promises.ts'
import type { RelayedApproval } from './approval-relay.ts'
import type { ConversationStore } from './conversation-state.ts'
import type { Tool, ToolContext } from './tool.ts'

/** A tool with extra options that only the kit's built-in tools use. */
export interface AgentTool extends Tool<never, never>, CallTraits {
  /** When the call runs among those of its response. A `last` call runs only if all others succeeded. */
  order?: 'first' | 'last'
  /** Parses the arguments while they stream, so that a view can show them half written. */
  parsePartial?(json: string): unknown
  /** Picks the part of the arguments that is shown as the reply's text. */
  replyText?(input: PlainRecord): string
  /** Replaces `parameters` with a JSON Schema that is sent unchanged. The tool then checks its own input. */
  describeParameters?(): PlainRecord
  /** True makes the call wait for approval as a possible repeat. */
  mayHaveRun?(): boolean
  /** The loop leaves the result as it is, and the tool redacts the parts that may quote a private value. */
  redactsItself?: boolean
}

export interface AgentToolContext extends ToolContext {
  /** The person has approved the call, knowing that it may have run already. */
  isRepeat: boolean
  isApproved: boolean
  replyId: string
  /** Shows, in this conversation, the approvals that agents inside the tool wait for. Replaces the previous list. */
  relay(approvals: RelayedApproval[]): void
  addUsage(usage: Usage): void
  /** Its redactor removes what is private now, and what was private when the call began. */
  createRedactor: Agent['createRedactor']
}

export interface AgentSettings extends WindowOptions {
  adapter: Adapter
  maxIterations: number
  locale?: string
}

export interface LoopEvents {
  'did-reply': AssistantMessage
  'did-request-approval': Approval
  /** A call has ended, whether or not it succeeded. */
  'did-finish-tool': ToolCall
  'did-fail-tool': { call: ToolCall; error: AgentError }
  'did-fail': AgentError
}

export type CallRunner = (turn: Turn, reply: StoredReply, parseErrors?: Map<string, unknown>) => Promise<void>

/** What makes the loop a bot, a manager or a worker. Members are functions, so that the loop gets the latest options. */
export interface Agent {
  settings(): AgentSettings
  requestSetup(): RequestSetup
  toolsFor(skill: string | undefined): Record<string, AgentTool>
  contextFor(skill: string | undefined): Omit<ToolContext, 'signal' | 'key' | 'callId'>
  /** Gives the code that runs a reply's calls. The hooks fetch it lazily, because a chat without tools needs none. */
  callRunner(): MaybePromise<CallRunner>
  runTool?(run: (context: object) => unknown, signal: AbortSignal): unknown
  /** Makes a function that removes from a tool's result whatever is private at this moment. */
  createRedactor(): (text: string, isError?: boolean) => string
  /**
   * Called when the model has ended its turn. It may throw to fail the turn, or, if `canAskAgain`, resolve to a message
   * that sends the model back to work.
   */
  checkAnswer?(canAskAgain: boolean): Promise<string | undefined>
  /** Lets replies cite the `sources` that tools return. An office's agents do not, as their reader is another agent. */
  citesSources?: boolean
  emit: Emit<LoopEvents>
  server?: ServerLink
}

/** What the loop needs to keep an agent's tools in step with those of the proxy. */
interface ServerLink {
  origin(): RequestOrigin
  setTools(list: ServerToolList): void
  prepare(turn: TurnControls): Promise<void>
}

export interface Turn extends TurnControls {
  agent: Agent
}

/** What a session gives the loop for one turn. */
export interface TurnControls {
  store: ConversationStore
  /** After this signal aborts, the turn must write nothing: `endTurn` has already given its calls outcomes. */
  signal: AbortSignal
  save(): Promise<void> | undefined
  /** Whether another tab could run this call as well, because this tab failed to save that the call has started. */
  mayRunElsewhere(replyId: string, callId: string): boolean
  /**
   * Whether the model must speak though no message awaits a reply: after `setSkill` with `respond`, or when such a reply
   * is retried or regenerated. `willRequest` clears it.
   */
  mustSpeak(): boolean
  willRequest(): void
  onReply(reply: StoredReply): void
}
