import type { Usage } from './adapter.ts'

export const NO_USAGE: Required<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
