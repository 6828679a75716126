import { AgentError } from './error.ts'

/** About 24 days. A timer that is set for longer fires at once. */
export const MAX_TIMER_MS = 2_147_000_000

/** Refuses any of the options that is set, but not to a number above 0 and at most `max`. */
export function requirePositive(options: Record<string, number | undefined>, max = Infinity): void {
  for (const [name, value = 1] of Object.entries(options)) {
    if (typeof value !== 'number' || !(value > 0 && value <= max)) {
      const range = max < Infinity ? `above 0 and at most ${max}` : 'above 0'
      throw new AgentError('invalid-setup', `${name} must be a number ${range}, not ${value}.`)
    }
  }
}
