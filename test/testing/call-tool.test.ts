import { defineSkill } from 'frontoffice/core'
import { callTool } from 'frontoffice/testing'
import { expect, it } from 'vitest'
import * as z from 'zod'

const { tools } = defineSkill({
  name: 'booking',
  yourJobIfYouChooseToAcceptItIs: 'to book',
  tools: (tool) => ({
    times: tool({
      description: 'Lists times',
      parameters: z.object({ day: z.string().trim() }),
      needsApproval: true,
      run: ({ day }, { state }) => `${state.service} on ${day}`,
    }),
  }),
})

it('runs a tool on parsed input with the given state', async () => {
  expect(await callTool(tools.times, { day: ' Monday ' }, { state: { service: 'cut' } })).toBe('cut on Monday')
})

it('refuses what the loop would refuse', async () => {
  await expect(callTool(tools.times, { day: 1 })).rejects.toMatchObject({ code: 'invalid-input' })
  await expect(callTool(tools.nope)).rejects.toMatchObject({ code: 'invalid-setup' })
})
