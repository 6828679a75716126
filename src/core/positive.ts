import { AgentError } from './error.ts'

/** Refuses any of the options that is set, but not to a number above 0. */
export function requirePositive(options: Record<string, number | undefined>): void {
  for (const [name, value = 1] of Object.entries(options)) {
    if (typeof value !== 'number' || !(value > 0)) {
      throw new AgentError('invalid-setup', `${name} must be a number above 0, not ${value}.`)
    }
  }
}
