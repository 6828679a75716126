import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import type { Alias } from 'vite'
import { defineConfig } from 'vitest/config'

const source = (path: string): string => fileURLToPath(new URL(`./src/${path}`, import.meta.url))

/** Lets tests and the playground import the package by its public names without a build. */
export const publicNames: Alias[] = [
  { find: /^frontoffice$/, replacement: source('index.ts') },
  { find: 'frontoffice/styles.css', replacement: source('ui/styles.css') },
  { find: /^frontoffice\/([\w-]+)$/, replacement: source('$1.ts') },
]

export default defineConfig({
  plugins: [react()],
  resolve: { alias: publicNames },
  // Only the stylesheet: rolldown.config.ts builds the script.
  build: { cssCodeSplit: true, lib: { entry: { styles: source('ui/styles.css') }, formats: ['es'] } },
  test: {
    testTimeout: 20_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{browser,engines,redis,package}/**'] },
      },
      {
        extends: true,
        test: {
          name: 'dom',
          include: ['test/**/*.test.tsx'],
          environment: 'happy-dom',
          setupFiles: ['test/support/dom.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 15_000 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'engines',
          include: ['test/engines/*.test.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'package',
          include: ['test/package/*.test.ts'],
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      { extends: true, test: { name: 'redis', include: ['test/redis/**/*.test.ts'], testTimeout: 60_000 } },
    ],
  },
})
