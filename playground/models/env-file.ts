import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { parseEnv } from 'node:util'
import { type Connection, PROVIDER_IDS, type ProviderId } from './providers.ts'

export const ENV_FILE = fileURLToPath(new URL('../../.env', import.meta.url))

/** Every provider's settings in a `.env` file. The shell's variables are left alone, so no key is spent by surprise. */
export function readConnections(file: string): Record<ProviderId, Connection> {
  const env = (existsSync(file) ? parseEnv(readFileSync(file, 'utf8')) : {}) as Record<string, string | undefined>
  const connectionOf = (provider: ProviderId): Connection => {
    const read = (name: string): string | undefined => env[`${provider.toUpperCase()}_${name}`] || undefined
    return { provider, apiKey: read('API_KEY'), model: read('MODEL'), baseUrl: read('BASE_URL') }
  }
  return Object.fromEntries(PROVIDER_IDS.map((id) => [id, connectionOf(id)])) as Record<ProviderId, Connection>
}
