const BOUNDS: Record<string, string> = { '>=': 'at least', '<=': 'at most', '>': 'more than', '<': 'less than' }

/** Rewords those of zod's English defaults that are written for programmers. Any other message stays as it is. */
export const inPlainWords = (message: string): string =>
  message
    .replace(
      /^Too \w+: expected (?:string|number|int|array) to (?:be|have) ([<>]=?|exactly) ?(.+)/,
      (_, bound, limit) => `Enter ${BOUNDS[bound] ?? bound} ${limit.replace(/^(1 \w+)s$/, '$1')}.`,
    )
    .replace(/^Invalid input: expected int,.*/, 'Enter a whole number.')
    .replace(/^Invalid input: expected true$/, 'This needs a yes.')
    .replace(/^Invalid string: must match pattern .*/, 'This is not in the right format.')
