import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'vite'
import { publicNames } from '../vite.config.ts'
import { ENV_FILE } from './models/env-file.ts'
import { keyProxy } from './server/plugin.ts'

/** Without these, a model in the tab gets only one thread. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'credentialless' }

export const configWith = (envFile: string): UserConfig => ({
  root: import.meta.dirname,
  // Relative addresses let the built site work from any sub-path.
  base: './',
  envDir: false,
  plugins: [react(), keyProxy(envFile)],
  server: { headers: ISOLATION },
  preview: { headers: ISOLATION },
  resolve: { alias: publicNames },
  build: { target: 'es2023', chunkSizeWarningLimit: 1000 },
})

export default defineConfig(configWith(ENV_FILE))
