import { anthropic } from 'frontoffice/anthropic'
import { createProxyHandler } from 'frontoffice/server'
import { scriptedFetch } from 'frontoffice/testing'

const call = (name, input) => ({ name, input })
const fetch = scriptedFetch([
  {
    toolCalls: [
      call('update_state', { values: { name: 'Ann', service: 'Cut', day: '2031-03-04' } }),
      call('availableTimes', { day: '2031-03-04' }),
    ],
  },
  ({ body }) => `We have **${JSON.stringify(body).match(/10:00 for a \w+/)}**.`,
  { toolCalls: [call('update_state', { values: { time: '10:00' } }), call('finish', { say: 'See you then.' })] },
])

export const POST = createProxyHandler({ adapter: anthropic({ apiKey: 'test-key', fetch }), authorize: () => 'ann' })
