// One chat route on Hono's Node server, as each kit's docs write it.
import { createAdaptorServer } from '@hono/node-server'
import { serve } from './process.mjs'

const [name, baseUrl] = process.argv.slice(2)

const routes = {
  async frontoffice() {
    const { openaiCompatible } = await import('../../dist/openai.js')
    const { createProxyHandler } = await import('../../dist/server.js')
    return createProxyHandler({
      adapter: openaiCompatible({ baseUrl, model: 'mock' }),
      authorize: (request) => request.headers.get('user'),
    })
  },
  async 'AI SDK'() {
    const { convertToModelMessages, streamText } = await import('ai')
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    const model = createOpenAICompatible({ name: 'mock', baseURL: baseUrl, includeUsage: true })('mock')
    return async (request) => {
      const { system, messages } = await request.json()
      const options = { model, system, messages: await convertToModelMessages(messages), abortSignal: request.signal }
      return streamText(options).toUIMessageStreamResponse()
    }
  },
}

serve(createAdaptorServer({ fetch: await routes[name]() }))
