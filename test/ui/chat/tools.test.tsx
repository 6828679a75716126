import { screen, waitFor, within } from '@testing-library/react'
import { ToolCard, type ToolViewProps, tool } from 'frontoffice'
import { describe, expect, it, vi } from 'vitest'
import * as z from 'zod'
import { button, composer, never, press, say, show, spoken, thread } from './show.tsx'

const booking = (more = {}) =>
  tool({ description: 'Books', parameters: z.object({ partySize: z.number() }), run: vi.fn(() => 'Table 7'), ...more })
const book = (partySize = 4) => ({ calls: [{ name: 'bookTable', input: { partySize } }] })
const card = () => within(screen.getByRole('group', { name: 'Book table' }))

describe('a tool card', () => {
  it('shows what is to be approved, announces it, and runs it on Approve', async () => {
    const bookTable = booking({ needsApproval: true })
    show([book(), 'Booked'], { tools: { bookTable } })
    await say('Book')
    await waitFor(() => expect(spoken()).toEqual(['Book table: Needs your approval.']))
    expect(card().getByText('Party size').nextSibling).toHaveTextContent('4')
    expect(bookTable.run).not.toHaveBeenCalled()
    await press('Approve')
    await thread().findByText('Booked')
    expect(card().getByText('Done')).toBeVisible()
    expect(composer()).toHaveFocus()
  })

  it('runs nothing on Deny', async () => {
    const bookTable = booking({ needsApproval: true })
    show([book(), 'As you wish'], { tools: { bookTable } })
    await say('Book')
    await press('Deny')
    await thread().findByText('As you wish')
    expect(card().getByText('Denied')).toBeVisible()
    expect(bookTable.run).not.toHaveBeenCalled()
  })

  it('warns before a regenerated call runs again, even if the tool has a view', async () => {
    const bookTable = booking()
    show([book(), 'Booked', book()], { tools: { bookTable }, toolViews: { bookTable: () => 'A ticket' } })
    await say('Book')
    await press('Regenerate')
    expect(await thread().findByText(/may have run already/)).toBeVisible()
    expect(bookTable.run).toHaveBeenCalledOnce()
  })

  it('can be replaced, and extended', async () => {
    const Card = (props) => <ToolCard {...props}>Seats {props.input.partySize}</ToolCard>
    show([book(), 'Booked'], { tools: { bookTable: booking() }, components: { ToolCard: Card } })
    await say('Book')
    await thread().findByText('Booked')
    expect(card().getByText('Seats 4')).toBeVisible()
  })

  it('shows a call to a tool named like a member of every object', async () => {
    show([{ calls: [{ name: 'toString' }] }, 'Sorry'], { toolViews: {} })
    await say('Go')
    expect(await thread().findByText('Failed')).toBeVisible()
  })
})

describe('a tool’s own view', () => {
  const Picker = ({ input, isWaiting, answer }: ToolViewProps<{ partySize: number }, string>) =>
    isWaiting &&
    ['noon', 'never'].map((time) => (
      <button key={time} type="button" onClick={() => answer(time)}>
        {time} for {input.partySize.toFixed()}
      </button>
    ))
  const toolViews = { bookTable: Picker }

  it('waits for an answer that fits, and hands it to the tool', async () => {
    const bookTable = booking({ answerSchema: z.enum(['noon']) })
    show([book(), 'See you then'], { tools: { bookTable }, toolViews })
    await say('Book')
    await press('never for 4')
    await screen.findByRole('button', { name: 'Dismiss' })
    expect(button('Retry')).toBeNull()
    await press('noon for 4')
    await thread().findByText('See you then')
    expect(bookTable.run.mock.calls[0][1].answer).toBe('noon')
    expect(button('Dismiss')).toBeNull()
  })

  it('never gets arguments that are half-written or wrong', async () => {
    const View = vi.fn(() => null)
    show([book('many'), { ...book(), until: never }], {
      tools: { bookTable: booking() },
      toolViews: { bookTable: View },
    })
    await say('Book')
    await thread().findByText('Failed')
    await thread().findByText('Preparing')
    expect(View).not.toHaveBeenCalled()
  })

  it('gives way to the card if it throws', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
    const Broken = () => {
      throw new Error('Broken view')
    }
    show([book()], { tools: { bookTable: booking({ needsApproval: true }) }, toolViews: { bookTable: Broken } })
    await say('Book')
    expect(await screen.findByRole('button', { name: 'Approve' })).toBeVisible()
    logged.mockRestore()
  })
})
