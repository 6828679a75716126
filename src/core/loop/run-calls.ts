import { unlessAborted, until } from '../abortable.ts'
import { messageOf, toAgentError } from '../error.ts'
import { parse, toSchema } from '../model/schema.ts'
import { sourcesOf } from '../model/sources.ts'
import { isOpen, type StoredCall, type StoredReply, turnStartOf } from '../model/transcript.ts'
import { addUsage } from '../model/usage.ts'
import { fingerprint, isSame } from '../plain-data.ts'
import type { AgentTool, AgentToolContext, Turn } from './agent.ts'
import { createRelay } from './approval-relay.ts'
import { type Outcome, outcomeOfReturn, outcomeOfThrow, redactOutcome } from './call-outcome.ts'
import { type AlsoChanged, type CallWriter, createCallWriter } from './call-writer.ts'
import { addCallsToConfirm } from './calls-to-confirm.ts'
import { withChildSignal } from './child-signal.ts'
import type { Decision } from './conversation-state.ts'
import { toPublicCall } from './public-message.ts'
import { keepQuestions, type Questions } from './questions.ts'
import { readArguments } from './read-arguments.ts'
import { checkRepeat, confirmCall } from './repeats.ts'
import { parametersOf, type Tool } from './tool.ts'

type CallContext = AgentToolContext & { answer: unknown }

/** A tool as the loop calls it: only its schemas know the types of its input and its answer. */
type CallableTool = Tool<unknown, CallContext, unknown> & Omit<AgentTool, keyof Tool>

/** What the calls of one reply share. */
interface ActiveReply {
  turn: Turn
  reply: StoredReply
  /** Shared by all calls since the person's latest message. Idempotency keys start with this id. */
  turnId: string
  latestTools(): Record<string, AgentTool>
  writer: CallWriter
  questions: Questions
}

interface ActiveCall extends ActiveReply, Pick<AgentToolContext, 'signal' | 'relay' | 'createRedactor'> {
  call(): StoredCall
  update(change: Partial<StoredCall>, also?: AlsoChanged): Promise<void>
}

function findTool({ latestTools, call }: ActiveCall): CallableTool {
  const tools = latestTools()
  const { name } = call()
  if (Object.hasOwn(tools, name)) return tools[name] as CallableTool
  throw new Error(`There is no tool "${name}". The tools are: ${Object.keys(tools).join(', ') || 'none'}.`)
}

async function askPerson(active: ActiveCall, awaits: StoredCall['awaits']): Promise<Decision> {
  const { turn, questions, call, update, signal } = active
  const { id, name, input, status, awaits: awaited } = call()
  const wasAsked = status === 'awaiting-approval' && awaited === awaits
  // A decision counts only for the question that the person saw, so a new question discards earlier decisions.
  questions.forget(id)
  await update({ status: 'awaiting-approval', awaits }, { dropsDecisions: !wasAsked })
  signal.throwIfAborted()
  const decision = questions.ask(id)
  await turn.save()
  signal.throwIfAborted()
  if (!wasAsked) turn.agent.emit('did-request-approval', { callId: id, name, input, awaits })
  return unlessAborted(decision, signal)
}

function contextOf(active: ActiveCall, key: string, answer?: unknown): CallContext {
  const { turn, reply, call, signal, relay, createRedactor } = active
  const { store, agent } = turn
  return {
    answer,
    ...agent.contextFor(reply.trace?.skill),
    signal,
    key,
    callId: call().id,
    isRepeat: call().awaits === 'repeat',
    isApproved: !!call().awaits,
    replyId: reply.id,
    relay,
    createRedactor,
    addUsage: (usage) => store.set({ usage: addUsage(store.getState().usage, usage) }),
  }
}

/** Saves before the tool runs, so that after a crash the call is known to have started and is not run again. */
async function markAsRunning({ turn, turnId, call, update }: ActiveCall, key: string): Promise<void> {
  // No call starts while the bot is paused. The turn is ended as soon as the calls that had started are done.
  if (turn.store.getState().isPaused) await until(turn.store, ({ isPaused }) => !isPaused, turn.signal)
  await update({ status: 'running', key }, { callsToConfirm: (known) => confirmCall(known, call(), turnId) })
  if (!call().idempotent) await turn.save()
  turn.signal.throwIfAborted()
}

const declined = ({ reason = '' }: { reason?: string }): Outcome => ({
  status: 'denied',
  result: `The person declined. ${reason}`.trim(),
})

async function execute(active: ActiveCall, parseError: unknown): Promise<Outcome> {
  const { turn, reply, turnId, writer, call, update } = active
  const { id, name, input: written } = call()
  const { parameters, needsApproval, answerSchema, readOnly, resumable, idempotent, order, mayHaveRun } =
    findTool(active)
  if (parseError) throw new Error(`The arguments are not a JSON object: ${messageOf(parseError)}`)
  if (order === 'last' && writer.calls.some((other) => other.name !== name && other.status !== 'done'))
    return { status: 'cancelled', result: 'Not run, because another call did not succeed.' }

  const { locale } = turn.agent.settings()
  const sent = parameters ? await readArguments(parametersOf(name, parameters), written, locale) : written
  // The corrected arguments are stored, so that the person approves and sees what will really run.
  if (!isSame(sent, written)) await update({ input: sent })
  const input = parameters ? await parse(toSchema(parameters), structuredClone(sent)) : structuredClone(sent)
  const { key, kind } = checkRepeat(turn.store.getState(), call(), turnId)
  const mayRepeat = !readOnly && (kind ? !(resumable && kind === 'same') : mayHaveRun?.())

  let { awaits } = call()
  if (answerSchema) awaits = 'answer'
  else if (mayRepeat) awaits = 'repeat'
  else if (typeof needsApproval === 'function' ? await needsApproval(input, contextOf(active, key)) : needsApproval)
    awaits ??= 'approval'
  const decision: Decision = awaits ? await askPerson(active, awaits) : { approved: true }
  if (!decision.approved) return declined(decision)
  const answer = answerSchema && (await parse(answerSchema, decision.answer))

  await markAsRunning(active, key)
  if (!idempotent && !readOnly && !resumable && turn.mayRunElsewhere(reply.id, id)) {
    const again = await askPerson(active, 'repeat')
    if (!again.approved) return declined(again)
    await markAsRunning(active, key)
  }
  // The tool is looked up again, because the app may have rendered with new props while the call waited.
  const run = (more?: object): unknown => findTool(active).run(input, { ...contextOf(active, key, answer), ...more })
  return outcomeOfReturn(await (turn.agent.runTool ? turn.agent.runTool(run, active.signal) : run()))
}

async function runCall(shared: ActiveReply, index: number, parseErrors?: Map<string, unknown>): Promise<void> {
  const { turn, latestTools, writer } = shared
  const { agent, store, save } = turn
  const call = (): StoredCall => writer.calls[index] as StoredCall
  const update: ActiveCall['update'] = (change, also) => writer.update(index, change, also)
  const relay = createRelay(store, (approvals) => {
    if (turn.signal.aborted || !isOpen(call())) return
    const known = call().approvals ?? []
    writer.updateNow(index, { approvals })
    void save()
    for (const approval of approvals)
      if (!known.some(({ callId }) => callId === approval.callId)) agent.emit('did-request-approval', approval)
  })
  // The person may change a private value while the tool runs, so both the old and the new values are redacted.
  const redactAtStart = agent.createRedactor()
  const createRedactor: ActiveCall['createRedactor'] = () => {
    const redactNow = agent.createRedactor()
    return (text, isError) => redactNow(redactAtStart(text, isError), isError)
  }
  const redactsItself = latestTools()[call().name]?.redactsItself
  let thrown: unknown
  let outcome = await withChildSignal(turn.signal, (signal) => {
    const active = { call, update, signal, relay: relay.update, createRedactor, ...shared }
    return execute(active, parseErrors?.get(call().id)).catch((error) => {
      thrown = error
      return outcomeOfThrow(error)
    })
  })
  relay.stop()
  if (!redactsItself) outcome = redactOutcome(outcome, createRedactor())
  const sources = agent.citesSources && sourcesOf(outcome)
  const lost = outcome.status === 'unknown' ? [call()] : []
  await update(
    { ...outcome, ...sources, approvals: undefined },
    { dropsDecisions: true, callsToConfirm: (known) => addCallsToConfirm(known, lost) },
  )
  const ended = toPublicCall(call())
  if (ended.status === 'failed' || ended.status === 'unknown')
    agent.emit('did-fail-tool', { call: ended, error: toAgentError(thrown, 'tool-failed') })
  agent.emit('did-finish-tool', ended)
  // Each save writes the whole reply. A resumable tool can give its outcome again, so that waits for the next timed
  // save. A denial is the person's, and is recorded nowhere else.
  if (!ended.resumable || ended.status === 'denied') void save()
}

/** Gathering hundreds of tools is slow, so calls that start at the same moment share the work. */
function oncePerMicrotask<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined
  return () => {
    if (!value)
      void Promise.resolve().then(() => {
        value = undefined
      })
    value ??= compute()
    return value
  }
}

/** Runs every open call of a reply, including calls that have waited for approval through a reload. */
export async function runCalls(turn: Turn, reply: StoredReply, parseErrors?: Map<string, unknown>): Promise<void> {
  const { agent, store, signal } = turn
  signal.throwIfAborted()
  const { uid, messages } = store.getState()
  const turnId = `${uid}-${fingerprint(messages[turnStartOf(messages)]?.id ?? '')}`
  const latestTools = oncePerMicrotask(() => agent.toolsFor(reply.trace?.skill))
  const tools = latestTools()
  const writer = createCallWriter(turn, reply)
  const questions = keepQuestions(turn)
  const shared = { turn, reply, turnId, latestTools, writer, questions }
  const run = (index: number): Promise<void> => runCall(shared, index, parseErrors)
  const openIn = (order: AgentTool['order']): number[] =>
    writer.calls.flatMap((call, index) => (tools[call.name]?.order === order && isOpen(call) ? index : []))

  async function runAll(): Promise<void> {
    for (const index of openIn('first')) await run(index)
    await Promise.all(openIn(undefined).map(run))
    for (const index of openIn('last')) await run(index)
  }
  await unlessAborted(runAll(), signal).finally(questions.close)
}
