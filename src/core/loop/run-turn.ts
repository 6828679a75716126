import { AgentError } from '../error.ts'
import { createId } from '../id.ts'
import { MAX_REQUEST_CHARS } from '../model/context-window.ts'
import { type PreparedRequest, prepareRequest } from '../model/request.ts'
import { ToolsChangedError } from '../model/server-tools.ts'
import { awaitsReply, callsOf, isFromOutside, isOpen, type StoredReply } from '../model/transcript.ts'
import { addUsage } from '../model/usage.ts'
import type { Turn } from './agent.ts'
import type { ConversationStore } from './conversation-state.ts'
import { endEarly } from './end-turn.ts'
import { emptyInbox } from './inbox.ts'
import { toPublicReply } from './public-message.ts'
import { type ModelResponse, streamReply } from './stream-reply.ts'

/** The request exceeded the model's context window, or a host's limit on the size of a body. */
const TOO_LONG_CODES = ['context-too-long', 'too-large']

/** A deploy can reach a server's processes one by one, so its tools may change more than once. */
const MAX_TOOL_CHANGES = 3

async function askModel(turn: Turn): Promise<ModelResponse> {
  turn.willRequest()
  for (let changes = 0; ; changes++) {
    try {
      return await askWithinWindow(turn)
    } catch (thrown) {
      if (!(thrown instanceof ToolsChangedError) || changes === MAX_TOOL_CHANGES) throw thrown
      turn.agent.server?.setTools(thrown.list)
    }
  }
}

async function askWithinWindow(turn: Turn): Promise<ModelResponse> {
  const setup = turn.agent.requestSetup()
  emptyInbox(turn)
  const prepare = (maxChars: number): PreparedRequest =>
    prepareRequest(turn.store.getState().messages, setup, turn.agent.settings(), maxChars)
  let prepared = prepare(MAX_REQUEST_CHARS)
  while (true) {
    try {
      return await streamReply(turn, prepared)
    } catch (thrown) {
      if (!TOO_LONG_CODES.includes((thrown as AgentError)?.code) || turn.signal.aborted) throw thrown
      const shorter = prepare(prepared.size - 1)
      if (shorter.size >= prepared.size) throw thrown
      prepared = shorter
    }
  }
}

function addReply({ store, signal }: Turn, { reply: written, finish }: ModelResponse): StoredReply | undefined {
  signal.throwIfAborted()
  const { reason, usage, replay } = finish
  const reply =
    reason === 'length' || reason === 'refusal'
      ? endEarly({ ...written, usage }, reason === 'length' ? 'cut-off' : 'refused')
      : { ...written, usage, trace: { ...written.trace, replay } }
  const isEmpty = !reply.text.trim() && !reply.toolCalls
  const state = store.getState()
  store.set({
    streaming: undefined,
    usage: addUsage(state.usage, usage),
    messages: isEmpty ? state.messages : [...state.messages, reply],
  })
  return isEmpty ? undefined : reply
}

export const addUserMessage = ({ getState, set }: ConversationStore, text: string): void =>
  set({ messages: [...getState().messages, { id: createId(), role: 'user', text, createdAt: Date.now() }] })

const lastMessage = ({ store }: Turn): StoredReply =>
  store.getState().messages.findLast((message) => !isFromOutside(message)) as StoredReply

const isOver = (turn: Turn): boolean => !awaitsReply(lastMessage(turn)) && !turn.mustSpeak()

function emitReply({ agent, onReply }: Turn, reply: StoredReply): void {
  if (!reply.text.trim()) return
  onReply(reply)
  agent.emit('did-reply', toPublicReply(reply))
}

/** Makes one request and runs the calls of its response. Resolves to whether the model has ended its turn. */
async function step(turn: Turn, isFirst: boolean): Promise<boolean> {
  await turn.save()
  turn.signal.throwIfAborted()
  if (turn.store.getState().isPaused) return true
  const wasCutOff = !isFirst && lastMessage(turn).ending === 'cut-off'
  const response = await askModel(turn)
  const { reason } = response.finish
  const reply = addReply(turn, response)
  if (reason === 'length' && (!reply || (wasCutOff && reply.toolCalls)))
    throw new AgentError(
      'cut-off',
      'The model ran out of tokens before it could answer. Raise maxTokens on the adapter.',
    )
  if (reason === 'refusal' && !reply?.text)
    throw new AgentError('refused', 'The model declined to answer. Try other words.')
  if (!reply) {
    // After its tools have answered, a model may rightly have nothing to add.
    const last = lastMessage(turn)
    if ((!isFirst && last.role === 'assistant') || callsOf(last).some(({ status }) => status === 'done')) return true
    throw new AgentError('empty-reply', 'The model sent an empty reply. Try again.')
  }
  // If a failing call would withdraw the reply's text, `did-reply` waits until the calls have run.
  const dependsOnCalls = reply.trace?.ownText !== undefined
  if (!dependsOnCalls) emitReply(turn, reply)
  await response.runCalls?.(turn, reply, response.parseErrors)
  if (dependsOnCalls) emitReply(turn, lastMessage(turn))
  return reason === 'refusal' || isOver(turn)
}

/**
 * The agent loop: ask the model, run its calls, and repeat. The transcript holds all state between steps, so the loop
 * can take over a turn wherever a reload or another tab left it.
 */
export async function runTurn(turn: Turn): Promise<void> {
  const { agent, store, signal } = turn
  const { maxIterations } = agent.settings()
  let hasEnded = false
  await agent.server?.prepare(turn)
  signal.throwIfAborted()
  if (callsOf(lastMessage(turn)).some(isOpen)) {
    const runCalls = await agent.callRunner()
    await runCalls(turn, lastMessage(turn))
    hasEnded = isOver(turn)
  }
  for (let requests = 0; ; requests++) {
    if (hasEnded) {
      if (!agent.checkAnswer) return
      const text = await agent.checkAnswer(requests < maxIterations)
      if (!text) return
      signal.throwIfAborted()
      addUserMessage(store, text)
    }
    if (requests >= maxIterations && !store.getState().isPaused)
      throw new AgentError(
        'max-iterations',
        `The model was still calling tools after ${maxIterations} requests. Retry to let it go on, or raise maxIterations.`,
      )
    hasEnded = await step(turn, requests === 0)
  }
}
