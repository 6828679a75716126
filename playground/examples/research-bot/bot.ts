import type { BotOptions, Office } from 'frontoffice/core'

export const adviser = (
  office: Office,
): Omit<BotOptions, 'adapter'> => ({
  name: 'adviser',
  youAre: 'an adviser who leaves all research to the office',
  greeting: 'Ask me about our made-up bike hire.',
  // A whole office is one tool. Its tree shows in the chat.
  tools: { research: office.asTool() },
})
