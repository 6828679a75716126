import { renderHook, waitFor } from '@testing-library/react'
import { useBot } from 'frontoffice'
import { scriptedAdapter } from 'frontoffice/testing'
import { expect, it } from 'vitest'
import * as z from 'zod'

// In a file of its own: nothing else here may have brought in the code that understands schemas.
it('a bot whose only schema is its own validates an update made before that code has arrived', async () => {
  const stateSchema = z.object({ age: z.number(), city: z.string() })
  const { result } = renderHook(() =>
    useBot({ adapter: scriptedAdapter(), youAre: 'a helper', stateSchema, state: { city: 'Oslo' } }),
  )
  expect([result.current.status, result.current.bot.getState()]).toEqual(['loading', { city: 'Oslo' }])
  await result.current.bot.updateState({ age: '42' })
  await waitFor(() => expect(result.current.status).toBe('idle'))
  expect(result.current.bot.getState()).toEqual({ age: 42, city: 'Oslo' })
})
