import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { scriptedFetch } from 'frontoffice/testing'
import { afterAll, beforeAll, beforeEach } from 'vitest'

export const KEY = 'not-a-real-key-5d1c9e'

const CORS = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' }

/** Stands in for every provider on loopback, and writes a .env file that points two of them at it. */
export function mockProvider() {
  const folder = mkdtempSync(join(tmpdir(), 'frontoffice-'))
  let server
  let answer
  const mock = {
    folder,
    envFile: join(folder, '.env'),
    url: '',
    requests: [],
    willAnswer(...steps) {
      answer = scriptedFetch(steps)
      mock.requests = answer.requests
    },
  }
  async function fetch(request) {
    const response =
      request.method === 'OPTIONS'
        ? new Response()
        : await answer(request.url, { method: 'POST', headers: request.headers, body: await request.text() })
    return new Response(response.body, {
      status: response.status,
      headers: { ...Object.fromEntries(response.headers), ...CORS },
    })
  }

  beforeAll(async () => {
    const { port } = await new Promise((resolve) => {
      server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false }, resolve)
    })
    mock.url = `http://127.0.0.1:${port}/v1`
    const lines = ['OPENAI', 'ANTHROPIC'].map((name) => `${name}_API_KEY=${KEY}\n${name}_BASE_URL=${mock.url}`)
    writeFileSync(mock.envFile, `${lines.join('\n')}\nGEMINI_API_KEY=\n`)
  })
  beforeEach(() => mock.willAnswer())
  afterAll(() => {
    server.close()
    rmSync(folder, { recursive: true })
  })
  return mock
}
