import { unlessAborted, until } from '../abortable.ts'
import { messageOf, toAgentError } from '../error.ts'
import { addUsage } from '../model/add-usage.ts'
import { type AssistantMessage, callsOf, isOpen, type ToolCall, taskIndexOf } from '../model/message.ts'
import { parse } from '../model/parse.ts'
import { canonical, fingerprint, isSame } from '../plain-data.ts'
import type { DelegatingContext, Turn } from './agent.ts'
import type { ConversationState, Decision } from './conversation-state.ts'
import { type Outcome, outcomeOfReturn, outcomeOfThrow } from './outcome.ts'
import { withOwnSignal } from './own-signal.ts'
import { readArguments } from './read-arguments.ts'
import { reviseReply } from './revise-reply.ts'
import { parametersOf, type Tool } from './tool.ts'
import { withdrawSay } from './wind-down.ts'

type CallContext = DelegatingContext & { answer: unknown }

/** A tool as the loop calls it: only its schemas know the types of its input and its answer. */
type CallableTool = Tool<unknown, CallContext, unknown>

/** Gives every open call of a reply its outcome. It also resumes calls that waited for approval through a reload. */
export async function runCalls(
  { agent, store, signal, save }: Turn,
  reply: AssistantMessage,
  unreadable?: Map<string, unknown>,
): Promise<void> {
  const skill = reply.trace?.skill
  const calls = [...callsOf(reply)]
  const { uid, messages } = store.getState()
  const turnId = `${uid}-${fingerprint(messages[taskIndexOf(messages)]?.id ?? '')}`

  function revise(index: number, change: Partial<ToolCall>, also?: Partial<ConversationState>): ToolCall {
    signal.throwIfAborted()
    const call = { ...calls[index], ...change } as ToolCall
    calls[index] = call
    reviseReply(store, reply.id, (current) => withdrawSay({ ...current, toolCalls: [...calls] }), also)
    return call
  }

  function findTool(name: string): CallableTool {
    const tools = agent.toolsFor(skill)
    if (Object.hasOwn(tools, name)) return tools[name] as CallableTool
    throw new Error(`There is no tool "${name}". The tools are: ${Object.keys(tools).join(', ') || 'none'}.`)
  }

  async function askPerson(index: number, awaits: ToolCall['awaits'], ownSignal: AbortSignal): Promise<Decision> {
    const wasAsked = calls[index]?.status === 'awaiting-approval'
    const { id, name, input } = revise(index, { status: 'awaiting-approval', awaits })
    await save()
    signal.throwIfAborted()
    if (!wasAsked) agent.emit('did-request-approval', { callId: id, name, input, awaits })
    return until(store, ({ decisions }) => (Object.hasOwn(decisions, id) ? decisions[id] : undefined), ownSignal)
  }

  async function attempt(index: number, ownSignal: AbortSignal): Promise<Outcome> {
    const { id, name, input: written, builtIn, awaits: awaited } = calls[index] as ToolCall
    const { parameters, needsApproval, answerSchema, readOnly } = findTool(name)
    if (unreadable?.has(id)) throw new Error(`The arguments are not a JSON object: ${messageOf(unreadable.get(id))}`)
    if (builtIn === 'last' && calls.some((call) => call.builtIn !== 'last' && call.status !== 'done'))
      return { status: 'cancelled', result: 'Not run, because another call did not succeed.' }

    const sent = parameters
      ? await readArguments(parametersOf(name, parameters), written, agent.settings().locale)
      : written
    // The person approves, and a view shows, the arguments that will run.
    if (!isSame(sent, written)) revise(index, { input: sent })
    const input = parameters ? await parse(parameters, structuredClone(sent)) : structuredClone(sent)
    const key = `${turnId}-${fingerprint(name + canonical(sent))}`
    const delegating: Omit<DelegatingContext, 'state' | 'context'> = {
      signal: ownSignal,
      key,
      callId: id,
      relay(approvals) {
        if (signal.aborted) return
        const { relayed, approvals: known } = store.getState()
        store.set({ relayed: { ...relayed, [id]: approvals } })
        for (const { approval } of approvals)
          if (!known.some(({ callId }) => callId === approval.callId)) agent.emit('did-request-approval', approval)
      },
      spend: (usage) => store.set({ usage: addUsage(store.getState().usage, usage) }),
    }
    const context = (answer?: unknown): CallContext => ({ answer, ...agent.contextFor(skill), ...delegating })

    let awaits = awaited
    if (answerSchema) awaits = 'answer'
    else if (!readOnly && store.getState().doubtfulTools.includes(name)) awaits = 'repeat'
    else if (typeof needsApproval === 'function' ? await needsApproval(input, context()) : needsApproval)
      awaits ??= 'approval'

    const decision: Decision = awaits ? await askPerson(index, awaits, ownSignal) : { approved: true }
    if (!decision.approved) return { status: 'denied', result: `The person declined. ${decision.reason ?? ''}`.trim() }
    const answer = answerSchema && (await parse(answerSchema, decision.answer))

    const doubtfulTools = store.getState().doubtfulTools.filter((doubtful) => doubtful !== name)
    revise(index, { status: 'running', key }, { doubtfulTools })
    // Saved first, so that after a crash the call is known to have started and is not run again.
    if (builtIn !== 'first') await save()
    signal.throwIfAborted()
    // Found again, since the app may have rendered with new props while the call waited.
    return outcomeOfReturn(await findTool(name).run(input, context(answer)))
  }

  async function run(index: number): Promise<void> {
    let thrown: unknown
    const outcome = await withOwnSignal(signal, (ownSignal) =>
      attempt(index, ownSignal).catch((error) => {
        thrown = error
        return outcomeOfThrow(error)
      }),
    )
    const { [calls[index]?.id as string]: _, ...decisions } = store.getState().decisions
    const call = revise(index, outcome, { decisions })
    if (call.status === 'failed') agent.emit('did-fail-tool', { call, error: toAgentError(thrown, 'tool-failed') })
    agent.emit('did-finish-tool', call)
    void save()
  }

  const openIn = (phase: ToolCall['builtIn']): number[] =>
    calls.flatMap((call, index) => (call.builtIn === phase && isOpen(call) ? index : []))

  async function runAll(): Promise<void> {
    for (const index of openIn('first')) await run(index)
    await Promise.all(openIn(undefined).map(run))
    for (const index of openIn('last')) await run(index)
  }
  await unlessAborted(runAll(), signal)
}
