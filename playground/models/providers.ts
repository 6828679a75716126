type Setting = 'apiKey' | 'model' | 'baseUrl'

export interface Provider {
  label: string
  /** The settings that have no default, each with an example. */
  needs: Partial<Record<Setting, string>>
}

const table = {
  ollama: { label: 'Ollama', needs: { model: 'qwen3' } },
  compatible: { label: 'OpenAI-compatible', needs: { model: 'my-model', baseUrl: 'http://localhost:8080/v1' } },
  openai: { label: 'OpenAI', needs: { apiKey: 'Paste a key' } },
  anthropic: { label: 'Anthropic', needs: { apiKey: 'Paste a key' } },
  gemini: { label: 'Gemini', needs: { apiKey: 'Paste a key' } },
  openrouter: { label: 'OpenRouter', needs: { apiKey: 'Paste a key', model: 'vendor/model' } },
}

export type ProviderId = keyof typeof table

export const PROVIDERS: Record<ProviderId, Provider> = table

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[]

export interface Connection extends Partial<Record<Setting, string>> {
  provider: ProviderId
  maxTokens?: number
  /** Teaches the model tools in its prompt, in place of the provider's own tool calls. */
  textTools?: boolean
  /** Ollama guides a small model without being told to. */
  isGuided?: boolean
}

export const missingFrom = (connection: Connection): Setting[] =>
  (Object.keys(PROVIDERS[connection.provider].needs) as Setting[]).filter((setting) => !connection[setting])
