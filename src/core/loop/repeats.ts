import { memoize } from '../memoize.ts'
import { callsOf, type StoredCall, type StoredMessage, turnStartOf } from '../model/transcript.ts'
import { fingerprint } from '../plain-data.ts'
import { type CallToConfirm, fingerprintOf } from './calls-to-confirm.ts'
import type { PersistedState } from './conversation-state.ts'

/**
 * Finds the earlier call that `call` may repeat. A model may word a repeat differently, so any call of the same tool
 * matches, until the end of the turn in which the person approved a replacement. Equal arguments always match.
 */
function findRepeated(
  known: CallToConfirm[],
  call: StoredCall,
  turnId: string,
): { earlier: CallToConfirm; isExact: boolean } | undefined {
  const ofTool = known.filter(({ name }) => name === call.name)
  if (!ofTool.length) return undefined
  const wanted = fingerprintOf(call)
  const exact = ofTool.find((earlier) => earlier.fingerprint === wanted)
  const earlier =
    exact ?? ofTool.find(({ replacedIn }) => !replacedIn) ?? ofTool.find(({ replacedIn }) => replacedIn === turnId)
  return earlier && { earlier, isExact: !!exact }
}

export function confirmCall(known: CallToConfirm[], call: StoredCall, turnId: string): CallToConfirm[] {
  const { earlier, isExact } = findRepeated(known, call, turnId) ?? {}
  if (!earlier) return known
  return isExact
    ? known.filter((other) => other !== earlier)
    : known.map((other) => (other === earlier ? { ...other, replacedIn: turnId } : other))
}

const fingerprintOnce = /* @__PURE__ */ memoize(fingerprintOf)

/** The keys of the repeats that the person has confirmed in this turn, which took them off `callsToConfirm`. */
const confirmedKeysIn = /* @__PURE__ */ memoize((messages: StoredMessage[]): Map<string, string> => {
  const keys = new Map<string, string>()
  for (const reply of messages.slice(turnStartOf(messages) + 1))
    for (const call of callsOf(reply))
      if (call.awaits === 'repeat' && call.key) keys.set(fingerprintOnce(call), call.key)
  return keys
})

/**
 * The fingerprints of the calls that earlier replies of this turn have made, with something else changed since, as in
 * on, off, on. A server would answer such a call with its first outcome, which may no longer be true.
 */
const overtakenIn = /* @__PURE__ */ memoize((messages: StoredMessage[]): Set<string> => {
  const effects = messages.slice(turnStartOf(messages) + 1, -1).map((reply) =>
    callsOf(reply)
      .filter(({ status, idempotent, readOnly }) => status === 'done' && !idempotent && !readOnly)
      .map(fingerprintOnce),
  )
  const overtaken = new Set(effects.flat())
  const [latest = '', ...others] = new Set(effects.findLast((made) => made.length))
  if (!others.length) overtaken.delete(latest)
  return overtaken
})

export interface Repeat {
  /** A repeated call gets the idempotency key of the original, so that a server can recognise the repeat. */
  key: string
  /** Whether the call may do again what has been done. `same` has the key of a call in `callsToConfirm`. */
  kind?: 'same' | 'other'
}

/** Compares a call of the transcript's last reply with what has run before it. */
export function checkRepeat({ messages, callsToConfirm }: PersistedState, call: StoredCall, turnId: string): Repeat {
  const own = fingerprintOnce(call)
  const repeated = findRepeated(callsToConfirm, call, turnId)
  const repeatedKey = repeated?.isExact ? repeated.earlier.key : undefined
  // An overtaken call may be meant or a slip, so the person is asked, and it then runs under a key of its own.
  const isOvertaken = call.isOnServer && overtakenIn(messages).has(own)
  const key = isOvertaken
    ? (repeatedKey ?? `${turnId}-${own}-${fingerprint(messages.at(-1)?.id ?? '')}`)
    : (confirmedKeysIn(messages).get(own) ?? repeatedKey ?? `${turnId}-${own}`)
  if (repeated?.isExact) return { key: call.key ?? key, kind: 'same' }
  return { key: call.key ?? key, kind: repeated || isOvertaken ? 'other' : undefined }
}
