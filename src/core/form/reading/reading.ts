/** What typed text means, or why it cannot be told. */
export type Reading<T> =
  | { value: T }
  | { problem: 'not-a-number' | 'ambiguous-number' | 'not-a-date' | 'ambiguous-date' | 'not-a-time' | 'ambiguous-time' }
