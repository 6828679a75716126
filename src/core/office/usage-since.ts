import type { Usage } from '../model/adapter.ts'
import { NO_USAGE } from '../model/usage.ts'

export const usageSince = (before: Required<Usage> = NO_USAGE, now: Required<Usage> = NO_USAGE): Usage => ({
  input: now.input - before.input,
  output: now.output - before.output,
  cacheRead: now.cacheRead - before.cacheRead,
  cacheWrite: now.cacheWrite - before.cacheWrite,
})
