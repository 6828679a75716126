import type { Usage } from './adapter.ts'
import { NO_USAGE } from './usage.ts'

export const addUsage = (total: Required<Usage>, more: Usage = NO_USAGE): Required<Usage> => ({
  input: total.input + more.input,
  output: total.output + more.output,
  cacheRead: total.cacheRead + (more.cacheRead ?? 0),
  cacheWrite: total.cacheWrite + (more.cacheWrite ?? 0),
})
