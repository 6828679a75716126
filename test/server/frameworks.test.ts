import { getRequestListener } from '@hono/node-server'
import express from 'express'
import { inMemory, proxyAdapter, proxyMemory } from 'frontoffice/core'
import { Hono } from 'hono'
import { describe, expect, test } from 'vitest'
import { keyOf, save } from '../storage/support.ts'
import { collect, createProxy, finish, hangingAdapter, listen, question, text, waitFor } from './support.ts'

const toListener = (handler) => getRequestListener(handler, { overrideGlobalObjects: false })
const headers = { user: 'ada' }
const frameworks = {
  Hono: (handler) => toListener(new Hono().all('/api/chat', (context) => handler(context.req.raw)).fetch),
  Express: (handler) => express().all('/api/chat', toListener(handler)).use(express.json()),
}

describe.each(Object.entries(frameworks))('on %s', (_, mount) => {
  async function serve(options) {
    const proxy = createProxy(options)
    return { ...proxy, url: `${await listen(mount(proxy.handler))}/api/chat` }
  }

  test('answers, saves, and refuses a stranger', async () => {
    const { url } = await serve({ memory: inMemory() })
    expect(await collect(proxyAdapter({ url, headers }))).toEqual([text('Hi'), finish])
    await expect(collect(proxyAdapter({ url }))).rejects.toMatchObject({ code: 'unauthorized' })
    const memory = proxyMemory({ url, headers })
    await save(memory, 'a', { messages: ['Hello'] })
    expect(await memory.load(keyOf('a'))).toMatchObject({ messages: ['Hello'] })
  })

  test('passes an event on before the reply ends, and aborts upstream when the client leaves', async () => {
    const { url, adapter } = await serve({ adapter: hangingAdapter() })
    const events = proxyAdapter({ url, headers }).stream(question, { signal: new AbortController().signal })
    expect((await events.next()).value).toEqual(text('Hi'))
    const { signal } = adapter.stream.mock.calls[0][1]
    expect(signal.aborted).toBe(false)
    await events.return()
    await waitFor(() => expect(signal.aborted).toBe(true))
  })

  test('a body that is too large, declared or chunked, gets its 413', async () => {
    const { url } = await serve({ maxBodyBytes: 100_000 })
    const system = 'x'.repeat(2e6)
    await expect(collect(proxyAdapter({ url, headers }), { ...question, system })).rejects.toMatchObject({
      code: 'too-large',
    })
    const body = new Blob([system]).stream()
    const init = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body, duplex: 'half' }
    expect((await fetch(url, init)).status).toBe(413)
  })
})

test('a body parser in front of the proxy is named as the cause', async () => {
  const url = await listen(express().use(express.json()).all('/', toListener(createProxy().handler)))
  await expect(collect(proxyAdapter({ url, headers }))).rejects.toThrow('body parser')
})
