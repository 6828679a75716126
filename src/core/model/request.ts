import { fingerprint } from '../plain-data.ts'
import type { ModelMessage, ModelRequest } from './adapter.ts'
import type { Facts, Message, Trace } from './message.ts'
import { passageOf } from './passage.ts'
import { chooseWindow, type WindowOptions } from './window.ts'

/** All that goes into a request, apart from the transcript. */
export interface Brief extends Omit<ModelRequest, 'messages'> {
  facts: Facts
  /** The skill that the response's calls will resolve against. */
  skill?: string
}

export interface PreparedRequest {
  request: ModelRequest
  /** Kept on the reply, so that the next request can begin with this one. */
  trace: Trace
  size: number
}

/** Puts news where it changes nothing that the model has already answered. */
function addNote(sent: ModelMessage[], facts: Facts = {}): void {
  const lines = Object.entries(facts).map(([subject, fact]) => `${subject}: ${fact || 'none'}`)
  const last = sent.at(-1)
  const speaksFirst = !last || last.role === 'assistant'
  if (speaksFirst) lines.push('It is your turn to speak.')
  if (!lines.length) return
  const text = `<context>\n${lines.join('\n').replaceAll('</', '<\\/')}\n</context>`
  if (speaksFirst) sent.push({ role: 'user', text })
  else if (last.role === 'user') sent.splice(-1, 0, { role: 'user', text })
  else sent[sent.length - 1] = { ...last, text: `${last.text}\n\n${text}` }
}

/** Some servers number the calls of every response from zero, and others refuse an id that comes twice. */
function withUniqueIds(passage: ModelMessage[], used: Set<string>, index: number): ModelMessage[] {
  const [first] = passage
  const calls = (first?.role === 'assistant' && first.toolCalls) || []
  const clashes = calls.some(({ id }) => used.has(id))
  for (const { id } of calls) used.add(id)
  if (!clashes) return passage
  return passage.map((part) =>
    part.role === 'tool'
      ? { ...part, callId: `${part.callId}_${index}` }
      : { ...part, toolCalls: calls.map((call) => ({ ...call, id: `${call.id}_${index}` })) },
  )
}

/** A pure function of the transcript: the same messages give the same request after a reload, or on a server. */
export function prepareRequest(
  messages: Message[],
  { facts, skill, ...setup }: Brief,
  options: WindowOptions,
  maxChars: number,
): PreparedRequest {
  const { cut, cutAt } = chooseWindow(messages, fingerprint(JSON.stringify(setup)), options, maxChars)
  const sent: ModelMessage[] = []
  const told: Facts = {}
  const usedIds = new Set<string>()
  let size = 0
  let lastSaid: string | undefined

  const add = (index: number): void => {
    const message = messages[index] as Message
    const passage = passageOf(message, index < cut.task ? options : undefined)
    const trace = message.role === 'assistant' ? message.trace : undefined
    const isSinceCut = trace && index >= cutAt
    if (isSinceCut) {
      addNote(sent, trace.facts)
      Object.assign(told, trace.facts)
    }
    // Mistral, and many chat templates, refuse a user message right after a tool's.
    if (message.role === 'user' && sent.at(-1)?.role === 'tool')
      sent.push({ role: 'assistant', text: lastSaid ?? '(no reply)' })
    for (const part of withUniqueIds(passage.messages, usedIds, index))
      sent.push(isSinceCut && trace.replay && part.role === 'assistant' ? { ...part, replay: trace.replay } : part)
    lastSaid = trace?.say
    size += passage.size
  }

  if (cut.task >= 0 && cut.task < cut.from) add(cut.task)
  for (let index = cut.from; index < messages.length; index++) add(index)

  const news: Facts = {}
  for (const subject of Object.keys({ ...told, ...facts }))
    if ((facts[subject] ?? '') !== (told[subject] ?? '')) news[subject] = facts[subject] ?? ''
  addNote(sent, news)
  if (sent[0]?.role !== 'user')
    sent.unshift({ role: 'user', text: cut.from ? '(Earlier messages are left out.)' : '(The conversation begins.)' })

  return {
    request: { ...setup, messages: sent },
    trace: { skill, facts: news, cut: cutAt === messages.length ? cut : undefined },
    size,
  }
}
