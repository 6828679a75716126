import { defineSkill } from 'frontoffice/core'
import * as z from 'zod'

const SAMPLE = `[
  { "plant": "Basil", "days": 60 },
  { "plant": "Mint", "days": 90 },
  { "plant": "Kale, curly", "days": 55 }
]`

export const transformer = defineSkill({
  name: 'transformer',
  yourJobIfYouChooseToAcceptItIs:
    'to rewrite a file in another format',
  weAreDoneWhen: 'the person is happy with the result',
  pleaseKeepInMindThat: [
    'you write the new file into "result" yourself',
    'every value must survive',
  ],
  stateSchema: z.object({
    source: z.string().min(1).max(20_000),
    format: z.enum(['csv', 'md', 'yaml']).meta({
      labels: { csv: 'CSV', md: 'Markdown', yaml: 'YAML' },
    }),
    result: z
      .string()
      .min(1)
      .meta({ multiline: true, compose: true }),
  }),
  state: { source: SAMPLE },
})

export const converter = {
  name: 'converter',
  youAre: 'a careful converter of files',
  greeting: 'I’ve a sample file open. What shall it become?',
  skill: transformer,
}
