import type { DateOptions } from './reading.ts'

/** What the words that name and describe a field say about its dates. */
export const dateOptionsOf = (words: string): DateOptions => ({
  needsYear: /birth|\bborn\b|\bdob\b|\bbday\b/i.test(words),
  isPast: /incident|accident|happened\b|occurred|\bloss\b|purchased?\b|bought|\blast \w/i.test(words),
})
