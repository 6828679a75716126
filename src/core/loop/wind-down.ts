import { AgentError } from '../error.ts'
import { type AssistantMessage, awaitsReply, callsOf, isOpen, type Message, type ToolCall } from '../model/message.ts'
import type { LastingState } from './conversation-state.ts'

/** Words that came with a built-in call stand only if the call does. */
export function withdrawSay(reply: AssistantMessage): AssistantMessage {
  const { say, ownText = '', ...trace } = reply.trace ?? {}
  const isRefused = callsOf(reply).some((call) => call.builtIn && !isOpen(call) && call.status !== 'done')
  return say && isRefused ? { ...reply, text: ownText, trace } : reply
}

/** Files a response that is not whole. */
export const endEarly = (reply: AssistantMessage, ending: AssistantMessage['ending']): AssistantMessage => ({
  ...reply,
  ending,
  ...(reply.toolCalls && {
    toolCalls: reply.toolCalls.map((call) => ({
      ...call,
      status: 'cancelled',
      result: `Not run: the response that made this call was ${ending === 'cut-off' ? 'too long, and cut off' : ending}.`,
    })),
  }),
})

/**
 * Ends a turn from outside, leaving every call with a truthful outcome so that the conversation can go on.
 * After a crash (`interrupted`), calls that wait for the person keep waiting.
 */
export function windDown(
  { messages, streaming, doubtfulTools }: LastingState,
  ending: 'stopped' | 'failed' | 'interrupted',
): Partial<LastingState> {
  const settled = { streaming: undefined, decisions: {} }
  if (streaming && (streaming.text || streaming.reasoning || streaming.toolCalls))
    return { ...settled, messages: [...messages, endEarly(streaming, ending)] }

  const last = messages.at(-1) as AssistantMessage
  if (!callsOf(last).some(isOpen)) return settled

  const hasCrashed = ending === 'interrupted'
  const keepsWaiting = hasCrashed && callsOf(last).some(({ status }) => status === 'awaiting-approval')
  const toolCalls = callsOf(last).map((call): ToolCall => {
    if (!isOpen(call)) return call
    if (keepsWaiting && call.resumable && call.status === 'running') return { ...call, status: 'pending' }
    if (call.status !== 'running')
      return keepsWaiting ? call : { ...call, status: 'cancelled', result: `Not run: ${ending}.` }
    return {
      ...call,
      status: hasCrashed && !call.resumable ? 'unknown' : 'cancelled',
      result: `The call was ${ending} while it ran. It may or may not have taken effect.`,
    }
  })
  const unknown = toolCalls.filter((call) => call.status === 'unknown' && call.builtIn !== 'first')
  return {
    ...settled,
    messages: messages.with(-1, withdrawSay({ ...last, toolCalls })),
    doubtfulTools: [...doubtfulTools, ...unknown.map(({ name }) => name)],
  }
}

/** What a conversation becomes when whoever ran its turn is gone. */
export function recover(state: LastingState): LastingState {
  const wound = { ...state, ...windDown(state, 'interrupted') }
  const last = wound.messages.at(-1)
  // A turn that had failed already keeps its own reason.
  const hadFailed = state.error && !state.runner
  const isBroken = (state.streaming || (awaitsReply(last) && !hadFailed)) && !callsOf(last).some(isOpen)
  const error = isBroken ? new AgentError('interrupted', 'The reply was interrupted. Retry to carry on.') : state.error
  return { ...wound, runner: undefined, error }
}

/** The transcript that a turn carries on from: without a broken reply, and with resumable calls open again. */
export function reopen(messages: Message[]): Message[] {
  const last = messages.at(-1)
  if (last?.role !== 'assistant') return messages
  if (last.ending) return last.ending === 'cut-off' || last.ending === 'refused' ? messages : messages.slice(0, -1)
  const canResume = (call: ToolCall): boolean => !!call.resumable && call.status === 'cancelled'
  if (!callsOf(last).some(canResume)) return messages
  const toolCalls = callsOf(last).map(
    (call): ToolCall => (canResume(call) ? { ...call, status: 'pending', result: undefined } : call),
  )
  return messages.with(-1, { ...last, toolCalls })
}
