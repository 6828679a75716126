import { fingerprint } from '../plain-data.ts'
import type { ModelMessage, ModelRequest } from './adapter.ts'
import { OPENINGS } from './context-notes.ts'
import { chooseWindow, convertAt, shortenedFilesOf, type Window, type WindowOptions } from './context-window.ts'
import { startsWith } from './running-total.ts'
import { wellFormed } from './to-model-messages.ts'
import {
  type Cut,
  callsOf,
  type Facts,
  isFromOutside,
  type StoredCall,
  type StoredMessage,
  type Trace,
} from './transcript.ts'

/**
 * The facts that the model assumes after a call of its own, which are sent only if they turn out to be wrong. `known`
 * is all that it believed before the call, and `noted` is what the latest notes said.
 */
export type InferFacts = (call: StoredCall, known: Facts, noted: Facts) => Facts

export interface RequestSetup extends Omit<ModelRequest, 'messages'> {
  facts: Facts
  inferFacts?: InferFacts
  skill?: string
}

export interface PreparedRequest {
  request: ModelRequest
  trace: Trace
  size: number
  shortenedFiles: string[]
}

/** Adds facts in a `<context>` block at the end of the request, so that earlier messages stay cacheable. */
function addNote(sent: ModelMessage[], facts: Facts = {}): void {
  const lines = Object.entries(facts).map(([subject, fact]) => `${subject}: ${fact || 'none'}`)
  const last = sent.at(-1)
  const speaksFirst = !last || last.role === 'assistant'
  if (speaksFirst) lines.push('It is your turn to speak.')
  if (!lines.length) return
  const text = `<context>\n${wellFormed(lines.join('\n')).replaceAll('</', '<\\/')}\n</context>`
  if (speaksFirst) sent.push({ role: 'user', text })
  else if (last.role === 'user') sent.splice(-1, 0, { role: 'user', text })
  else sent[sent.length - 1] = { ...last, text: `${last.text}\n\n${text}` }
}

/** Mistral, and many chat templates, refuse a user message right after a tool message. */
function append(sent: ModelMessage[], parts: ModelMessage[], lastCallText = '(no reply)'): void {
  if (parts[0]?.role === 'user' && sent.at(-1)?.role === 'tool') sent.push({ role: 'assistant', text: lastCallText })
  for (const part of parts) sent.push(part)
}

/** Some servers number the calls of every response from zero, and others refuse an id that comes twice. */
function withUniqueIds(messages: ModelMessage[], used: Set<string>, index: number): ModelMessage[] {
  const [first] = messages
  const calls = (first?.role === 'assistant' && first.toolCalls) || []
  const clashes = calls.some(({ id }) => used.has(id))
  for (const { id } of calls) used.add(id)
  if (!clashes) return messages
  return messages.map((part) =>
    part.role === 'tool'
      ? { ...part, callId: `${part.callId}_${index}` }
      : { ...part, toolCalls: calls.map((call) => ({ ...call, id: `${call.id}_${index}` })) },
  )
}

interface ConvertedWindow {
  /** The transcript as it was at the last request. */
  transcript: StoredMessage[]
  /** How many of the transcript's messages have been converted. */
  count: number
  optionsKey: string
  sent: ModelMessage[]
  /** The messages from outside that follow `sent`. A note goes before them, where it would be without them. */
  outside: ModelMessage[]
  notedFacts: Facts
  /** `notedFacts`, updated with what the model's calls imply. */
  knownFacts: Facts
  usedIds: Set<string>
  size: number
  lastCallText?: string
}

/** Between cuts a request only grows, so each request converts only the messages added since the last. */
const windows = new WeakMap<Cut, ConvertedWindow>()

function convertWindow(
  messages: StoredMessage[],
  { cut, cutAt }: Window,
  options: WindowOptions,
  inferFacts?: InferFacts,
): ConvertedWindow {
  const tasks = cut.task >= 0 && cut.task < cut.from ? 1 : 0
  const indexAt = (place: number): number => (place < tasks ? cut.task : cut.from + place - tasks)
  const optionsKey = `${options.pastMessageMaxChars} ${options.rememberImages}`
  const known = windows.get(cut)
  const window: ConvertedWindow =
    known?.optionsKey === optionsKey && startsWith(messages, known.transcript)
      ? known
      : {
          transcript: messages,
          count: 0,
          optionsKey,
          sent: [],
          outside: [],
          notedFacts: {},
          knownFacts: {},
          usedIds: new Set(),
          size: 0,
        }
  windows.set(cut, window)
  window.transcript = messages

  const { sent, outside, notedFacts, knownFacts, usedIds } = window
  for (let index = indexAt(window.count); index < messages.length; index = indexAt(window.count)) {
    const message = messages[index] as StoredMessage
    const converted = convertAt(messages, index, cut, options)
    window.count++
    window.size += converted.size
    if (isFromOutside(message)) {
      outside.push(...converted.messages)
      continue
    }
    const trace = message.role === 'assistant' ? message.trace : undefined
    const isSinceCut = trace && index >= cutAt
    if (isSinceCut) {
      addNote(sent, trace.facts)
      Object.assign(notedFacts, trace.facts)
      Object.assign(knownFacts, trace.facts)
      for (const call of callsOf(message)) Object.assign(knownFacts, inferFacts?.(call, knownFacts, notedFacts))
    }
    const parts = withUniqueIds(converted.messages, usedIds, index).map((part) =>
      isSinceCut && trace.replay && part.role === 'assistant' ? { ...part, replay: trace.replay } : part,
    )
    append(sent, [...outside.splice(0), ...parts], window.lastCallText)
    window.lastCallText = trace?.callText
  }
  return window
}

const setups = new WeakMap<RequestSetup['tools'], Pick<RequestSetup, 'system' | 'model'> & Pick<Cut, 'setup'>>()

/** Cached by the array of tools, since serialising every tool for each request is slow. */
function fingerprintOf({ system, tools, model }: RequestSetup): string {
  const known = setups.get(tools)
  if (known?.system === system && known.model === model) return known.setup
  const setup = fingerprint(JSON.stringify({ system, tools, model }))
  setups.set(tools, { system, model, setup })
  return setup
}

/** A pure function of the transcript: the same messages give the same request after a reload, or on a server. */
export function prepareRequest(
  messages: StoredMessage[],
  setup: RequestSetup,
  options: WindowOptions,
  maxChars: number,
): PreparedRequest {
  const { system, tools, model, form, isTask, facts, inferFacts, skill } = setup
  const { cut, cutAt } = chooseWindow(messages, fingerprintOf(setup), options, maxChars)
  const window = convertWindow(messages, { cut, cutAt }, options, inferFacts)
  const { knownFacts, size, outside, lastCallText } = window
  const sent = window.sent.slice()

  const changed: Facts = {}
  for (const subject of Object.keys({ ...knownFacts, ...facts }))
    if ((facts[subject] ?? '') !== (knownFacts[subject] ?? '')) changed[subject] = facts[subject] ?? ''
  addNote(sent, changed)
  append(sent, outside, lastCallText)
  if (sent[0]?.role !== 'user') sent.unshift({ role: 'user', text: cut.from ? OPENINGS.trimmed : OPENINGS.whole })

  const optional = { ...(model && { model }), ...(form && { form }), ...(isTask && { isTask }) }
  const trace = { skill, facts: changed, cut: cutAt === messages.length ? cut : undefined }
  const shortenedFiles = trace.cut ? shortenedFilesOf(messages, cut) : []
  return { request: { system, tools, messages: sent, ...optional }, trace, size, shortenedFiles }
}
