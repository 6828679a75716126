import { fileURLToPath } from 'node:url'
import type { Plugin } from 'vite'
import { readConnections } from '../models/env-file.ts'
import { missingFrom } from '../models/providers.ts'

/** Mounts a proxy at /api/<provider> for each provider that `envFile` sets up. The page learns their names alone. */
export function keyProxy(envFile: string): Plugin {
  const served = Object.values(readConnections(envFile)).filter((connection) => !missingFrom(connection).length)
  return {
    name: 'key-proxy',
    apply: 'serve',
    config: () => ({
      define: { 'import.meta.env.SERVED': JSON.stringify(served.map(({ provider }) => provider).join()) },
    }),
    async configureServer(server) {
      if (!served.length) return
      // Through Vite, which resolves the package's public names to its source.
      const loading = server.ssrLoadModule(fileURLToPath(new URL('./handler.ts', import.meta.url)))
      const { createListener } = (await loading) as typeof import('./handler.ts')
      for (const connection of served) server.middlewares.use(`/api/${connection.provider}`, createListener(connection))
    },
  }
}
