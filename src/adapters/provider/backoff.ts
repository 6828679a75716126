import { sleep } from '../../core/abortable.ts'
import type { Failure } from './failure.ts'

const PASSING = ['rate-limit', 'network', 'provider-error', 'incomplete-stream']

/** A longer wait is for the app to announce, not for a person to sit through unexplained. */
const LONGEST_WAIT_MS = 20_000

/** Waits until another try is worth making, or says at once that none is. */
export async function backOff(failure: Failure, retries: number, signal: AbortSignal): Promise<boolean> {
  const wait = failure.retryAfterMs ?? Math.min(400 * 2 ** retries, 8000)
  if (!PASSING.includes(failure.code) || wait > LONGEST_WAIT_MS) return false
  // The jitter only lengthens: workers that were refused together come back apart, and none too early.
  await sleep(wait * (1 + Math.random() / 2), signal)
  return true
}
