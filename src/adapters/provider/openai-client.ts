import type OpenAI from 'openai'
import { type Connection, jsonHeaders, LEFT_TO_THE_KIT } from './wire.ts'

/** Loads the SDK when the first request needs it. */
export async function openaiClient(connection: Connection): Promise<OpenAI> {
  const { OpenAI } = await import('openai')
  const { apiKey, baseUrl, fetch } = connection
  // The SDK's own headers fail other servers' CORS checks, and carry OpenAI settings from the environment.
  const headers = jsonHeaders({ authorization: apiKey && `Bearer ${apiKey}` }, connection)
  return new OpenAI({
    apiKey: 'sent by fetch',
    baseURL: baseUrl,
    fetch: (url, init) => fetch(url, { ...init, headers }),
    ...LEFT_TO_THE_KIT,
  })
}
