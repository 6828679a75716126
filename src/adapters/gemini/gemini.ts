import type { ProviderOptions } from '../provider/options.ts'
import { createProvider, type ProviderAdapter } from '../provider/provider.ts'
import { type Connection, jsonHeaders } from '../provider/wire.ts'
import { GEMINI_CONCESSIONS, writeGemini } from './request.ts'
import { readGemini } from './response.ts'

function send(body: object, connection: Connection): Promise<Response> {
  const { apiKey, baseUrl, model, fetch, signal } = connection
  const root = /\/v\d\w*(\/|$)/.test(baseUrl) ? baseUrl : `${baseUrl}/v1beta`
  return fetch(`${root}/models/${encodeURIComponent(model.replace(/^models\//, ''))}:streamGenerateContent?alt=sse`, {
    method: 'POST',
    headers: jsonHeaders({ 'x-goog-api-key': apiKey }, connection),
    body: JSON.stringify(body),
    signal,
  })
}

/** Gemini, through its own API, which is asked to store nothing. The default model is `gemini-3.8-flash`. */
export const gemini = (options: ProviderOptions): ProviderAdapter =>
  createProvider(
    {
      name: 'gemini',
      needsKey: true,
      defaults: { model: 'gemini-3.8-flash', baseUrl: 'https://generativelanguage.googleapis.com' },
      concessions: GEMINI_CONCESSIONS,
      write: writeGemini,
      read: readGemini,
      send,
    },
    { ...options },
  )
