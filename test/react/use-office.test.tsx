import { act, render, renderHook, waitFor } from '@testing-library/react'
import { AgentProvider, inMemory, useOffice, useRunMessages, useStreamingMessage } from 'frontoffice'
import { StrictMode } from 'react'
import { renderToString } from 'react-dom/server'
import { expect, it, vi } from 'vitest'
import { agent, delegating, requestsOf, statusesOf, TASK, taskOf, thenAnswer } from '../core/office/support.ts'
import { calling, gate, never, toolThat } from '../support/bots.ts'

const boss = () => agent('Boss', thenAnswer(delegating('writer')))

it('does a task once under StrictMode, with the adapter of its provider', async () => {
  const { adapter, ...manager } = boss()
  const workers = [agent('Writer', ['Text'])]
  const wrapper = ({ children }) => (
    <StrictMode>
      <AgentProvider adapter={adapter}>{children}</AgentProvider>
    </StrictMode>
  )
  const { result } = renderHook(() => useOffice({ manager, workers }), { wrapper })
  await act(() => result.current.executeTask(TASK))
  expect(result.current.tasks).toMatchObject([{ status: 'complete', content: 'Text' }])
  expect(adapter.requests).toHaveLength(2)
})

it('renders to a string without reading its memory', async () => {
  const memory = inMemory()
  const query = vi.spyOn(memory, 'queryConversations')
  const Page = () => `${useOffice({ id: 'server', memory, manager: boss(), workers: [] }).isLoaded}`
  expect(renderToString(<Page />)).toBe('false')
  await new Promise((resolve) => setTimeout(resolve))
  expect(query).not.toHaveBeenCalled()
})

it('restarts nothing when inline options change, and uses the latest tools and restrictions', async () => {
  const held = gate()
  const [manager, writer] = [boss(), agent('Writer', thenAnswer({ ...calling('sign', 'wipe'), until: held.promise }))]
  const { result, rerender } = renderHook(
    ({ name, restrictedTools }) => {
      const tools = { sign: toolThat(() => name), wipe: toolThat(() => 'Wiped') }
      return useOffice({ manager: { ...manager }, workers: [{ ...writer, tools, restrictedTools }] })
    },
    { initialProps: { name: 'old' } },
  )
  const { office, executeTask } = result.current
  act(() => void executeTask(TASK))
  await waitFor(() => expect(requestsOf(writer)).toHaveLength(1))
  rerender({ name: 'new', restrictedTools: ['wipe'] })
  held.open()

  await waitFor(() => expect(result.current.tasks[0].content).toMatch(/^new \+ There is no tool "wipe"/))
  expect(result.current.office).toBe(office)
  expect(result.current.executeTask).toBe(executeTask)
})

it('with an id, finishes a task after it has unmounted, and shows it to the next component', async () => {
  const held = gate()
  const options = {
    id: 'kept',
    memory: inMemory(),
    manager: boss(),
    workers: [agent('Writer', [{ text: 'Text', until: held.promise }])],
  }
  const first = renderHook(() => useOffice(options))
  let running
  act(() => {
    running = first.result.current.executeTask(TASK)
  })
  first.unmount()
  held.open()
  await running
  expect(renderHook(() => useOffice(options)).result.current.tasks).toMatchObject([{ content: 'Text' }])
})

it('without an id, stops when it unmounts', async () => {
  const options = { manager: agent('Boss', [{ until: never }]), workers: [] }
  const { result, unmount } = renderHook(() => useOffice(options))
  let running
  act(() => {
    running = result.current.executeTask(TASK)
  })
  unmount()
  expect((await running).status).toBe('stopped')
})

it('stops the tasks of one user, and hides them, when the scope changes to the next', async () => {
  const options = { id: 'scoped', memory: inMemory(), manager: boss(), workers: [agent('Writer', [{ until: never }])] }
  const { result, rerender } = renderHook((scope) => useOffice({ ...options, scope }), { initialProps: 'u1' })
  const { office } = result.current
  act(() => void office.executeTask(TASK))
  await waitFor(() => expect(statusesOf(office)).toEqual(['running']))
  rerender('u2')
  await waitFor(() => expect(result.current.isLoaded).toBe(true))
  expect([taskOf(office).status, result.current.tasks]).toEqual(['stopped', []])
})

it('does not render while a worker streams, though a component that reads its words does', async () => {
  const more = gate()
  const adapter = {
    async *stream() {
      yield { type: 'text', text: 'Once' }
      await more.promise
      yield { type: 'text', text: ' upon a time' }
      await never
    },
  }
  const options = { manager: agent('Boss'), workers: [agent('Writer', [], { adapter })] }
  const Words = ({ run }) => `${useRunMessages(run)[0]?.text}: ${useStreamingMessage(run)?.text}`
  const seen = []
  function Page() {
    const { office, tasks } = useOffice(options)
    seen.push(office)
    return tasks[0] && <Words run={tasks[0].lead} />
  }
  const { findByText } = render(<Page />)
  act(() => void seen[0].callWorker('Writer', { task: 'Write' }))
  await findByText('Write: Once')
  const renders = seen.length
  more.open()
  await findByText('Write: Once upon a time')
  expect(seen).toHaveLength(renders)
})
