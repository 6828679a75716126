import { anthropic } from 'frontoffice/anthropic'
import { type Adapter, guided, withTextTools } from 'frontoffice/core'
import { gemini } from 'frontoffice/gemini'
import { ollama, openai, openaiCompatible, openrouter } from 'frontoffice/openai'
import type { Connection } from './providers.ts'

const ADAPTERS = { ollama, compatible: openaiCompatible, openai, anthropic, gemini, openrouter }

/** Throws an `AgentError` that names any setting which is missing or wrong. */
export function connect({ provider, textTools, isGuided, ...settings }: Connection): Adapter {
  // In a page, the key is the visitor's own, which they pasted.
  const adapter = ADAPTERS[provider]({ ...settings, dangerouslyAllowBrowser: true } as never)
  return isGuided ? guided(adapter) : textTools ? withTextTools(adapter) : adapter
}
