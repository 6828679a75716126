import { tool } from 'frontoffice/core'
import * as z from 'zod'

// A made-up shop's help pages.
export const ARTICLES = {
  shipping:
    'Orders leave within a day, and arrive in two to four.',
  returns:
    'Send anything back within 30 days. We pay the postage.',
  warranty: 'Every lamp is covered for five years, bulb aside.',
}

export const helper = {
  name: 'support',
  youAre: 'the support agent of Lumen, a lamp shop',
  greeting:
    'Hi! Ask me about shipping, returns or the warranty.',
  tools: {
    readArticle: tool({
      description: 'Read the help page before you answer',
      parameters: z.object({
        topic: z.enum(['shipping', 'returns', 'warranty']),
      }),
      readOnly: true,
      run: ({ topic }) => ARTICLES[topic],
    }),
  },
}
