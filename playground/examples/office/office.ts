import type { OfficeOptions } from 'frontoffice/core'
import {
  correlate,
  rankStations,
  readBooks,
  searchComments,
} from './tools.ts'

export const research: OfficeOptions = {
  id: 'research',
  manager: {
    name: 'Research Lead',
    description: 'Researches the town’s bike hire',
    systemPrompt:
      'You lead research. Answer briefly, with figures.',
  },
  workers: [
    {
      name: 'Demand Analyst',
      description: 'Knows how busy each station is',
      systemPrompt: 'You study where bikes are wanted.',
      tools: { rankStations },
    },
    {
      name: 'Weather Analyst',
      description: 'Measures what rain does to rides',
      systemPrompt: 'You study the effect of the weather.',
      tools: { correlate },
    },
    {
      name: 'Accountant',
      description: 'Knows the income and the costs',
      systemPrompt: 'You keep the books.',
      tools: { readBooks },
    },
    {
      name: 'Rider Advocate',
      description: 'Reads what riders say',
      systemPrompt: 'You speak for the riders, and quote them.',
      tools: { searchComments },
    },
  ],
}
