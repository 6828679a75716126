import type { StoredCall } from '../model/transcript.ts'
import { fingerprint, stableJson } from '../plain-data.ts'

/** A call that may have had its effect, though the transcript does not show that: it was stopped, lost or dropped. */
export interface CallToConfirm {
  name: string
  /** Calls that were saved in format 1 have neither `fingerprint` nor `key`. */
  fingerprint?: string
  key?: string
  /** The turn in which the person approved a call of the same tool, with other arguments, instead of this call. */
  replacedIn?: string
}

export const fingerprintOf = ({ name, input }: StoredCall): string => fingerprint(name + stableJson(input))

/** Adds the calls that have started and can have an effect. Even a failed call may have acted first. */
export function addCallsToConfirm(known: CallToConfirm[], calls: StoredCall[]): CallToConfirm[] {
  const added = new Map<string | undefined, CallToConfirm>()
  for (const call of calls)
    if (call.key && !call.idempotent && !call.readOnly)
      added.set(call.key, { name: call.name, fingerprint: fingerprintOf(call), key: call.key })
  return added.size ? [...known.filter(({ key }) => !added.has(key)), ...added.values()] : known
}
