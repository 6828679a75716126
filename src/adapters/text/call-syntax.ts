import type { Cursor, Parse } from './cursor.ts'
import { envelopeReader, type OpenCall } from './envelope.ts'
import { readLooseJson } from './loose-json.ts'

interface CallSyntax {
  readCall(isLineStart: boolean): Parse<boolean>
  readTaggedCall(): Parse<boolean>
}

const NAME = /[\w-]/
const MAX_NAME = 64
/** A list marker or bold type, in which models like to dress a call. */
const LEAD = /^(([-*]|\d+\.) +)?(\*\*)?$/
const MAX_LEAD = 8

const spelling = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

/** The ways in which models write a call. Each reader says whether it found one. */
export function callSyntax(cursor: Cursor, toolNames: string[], openCall: OpenCall): CallSyntax {
  const toolFor = (name: string): string | undefined =>
    toolNames.includes(name) ? name : toolNames.find((tool) => spelling(tool) === spelling(name))

  const open: OpenCall = (name) => openCall(toolFor(name) ?? name)

  /** Reads the object at the cursor as the arguments of `name`, or without a name as a whole envelope. */
  function* readObject(name?: string): Parse<true> {
    const reader = name ? { sink: open(name), end: undefined } : envelopeReader(open)
    yield* readLooseJson(cursor, reader.sink)
    reader.end?.()
    return true
  }

  /** Whether the `{` at the cursor opens JSON, as opposed to CSS or a template. */
  function* isJsonNext(): Parse<boolean> {
    const taken = cursor.take() + (yield* cursor.takeWhile(/\s/))
    const isJson = /["}]/.test(yield* cursor.peek())
    cursor.putBack(taken)
    return isJson
  }

  /** At an `@` or the start of a line. Takes nothing unless it is a call. */
  function* readCall(isLineStart: boolean): Parse<boolean> {
    const lead = isLineStart ? yield* cursor.takeWhile(/[-*\d. ]/, MAX_LEAD) : ''
    if (!LEAD.test(lead) || (yield* cursor.peek()) !== '@') {
      cursor.putBack(lead)
      return false
    }
    let taken = lead + cursor.take()
    const readWord = function* (): Parse<[word: string, gap: string]> {
      const word = yield* cursor.takeWhile(NAME, MAX_NAME)
      const bold = yield* cursor.takeWhile(/\*/, 2)
      const gap = (yield* cursor.takeWhile(/[:(]/, 1)) + (yield* cursor.takeWhile(/\s/))
      taken += word + bold + gap
      return [word, gap]
    }
    let [name, gap] = yield* readWord()
    const isEnvelope = name === 'callback' && !toolNames.includes(name)
    if (isEnvelope) {
      if ((yield* cursor.peek()) === '{') return yield* readObject()
      if (!gap.includes('\n')) [name, gap] = yield* readWord()
    }

    const next = yield* cursor.peek()
    const isBracketed = gap.startsWith('(')
    // `@Input()` is a decorator even where a tool is named `input`.
    const isTool = isBracketed ? toolNames.includes(name) : !!name && !!toolFor(name)
    const isAlone = !next || gap.includes('\n')
    if (next === '{' && isTool) return yield* readObject(name)
    // A made-up name is still a call, which the model must hear has failed.
    if (next === '{' && name && isLineStart && !isBracketed && !isAlone && (yield* isJsonNext())) {
      return yield* readObject(name)
    }
    if (isTool && isLineStart && (isBracketed ? next === ')' : isAlone)) {
      open(name)('{}')
      cursor.putBack(gap)
      return true
    }
    if (isLineStart && (isEnvelope ? name !== 'callback' : isTool && (isBracketed || /["[]/.test(next)))) {
      // Arguments, but not an object: the line goes back as a broken call.
      cursor.putBack(gap)
      open(name || 'callback')(`?${yield* cursor.takeWhile(/[^\n]/)}`)
      return true
    }
    cursor.putBack(taken)
    return false
  }

  /** At a `<`. Many small models were trained to write calls in this tag, and do so whatever they are told. */
  function* readTaggedCall(): Parse<boolean> {
    if (!(yield* cursor.skip('<tool_call>'))) return false
    const gap = yield* cursor.takeWhile(/\s/)
    const next = yield* cursor.peek()
    if (next === '{') return yield* readObject()
    if (next === '@') return true
    cursor.putBack(`<tool_call>${gap}`)
    return false
  }

  return { readCall, readTaggedCall }
}
