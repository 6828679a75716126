import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import react from '@vitejs/plugin-react'
import { build, preview } from 'vite'
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { publicNames } from '../../vite.config.ts'
import { launchChromium } from '../support/chromium.ts'

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test page</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="stylesheet" href="/page.css">
<body style="margin:0"><main id="root" style="height:100dvh"></main><script type="module" src="/page.js"></script>`

/**
 * Builds `pages/<file>` for production and serves it to Chromium for the tests of one file.
 * An uncaught error in a page fails the test.
 */
export function servePage(file, { plugins = [], browserArgs = [] } = {}) {
  const outDir = mkdtempSync(join(tmpdir(), 'frontoffice-'))
  const errors = []
  let server
  let browser

  beforeAll(async () => {
    const config = { configFile: false, logLevel: 'error', plugins: [react({ jsxRuntime: 'automatic' }), ...plugins] }
    await build({
      ...config,
      resolve: { alias: publicNames },
      define: { 'process.env.NODE_ENV': '"production"' },
      oxc: { jsx: { development: false } },
      build: {
        outDir,
        cssCodeSplit: false,
        rolldownOptions: {
          input: fileURLToPath(new URL(`./pages/${file}`, import.meta.url)),
          output: { entryFileNames: 'page.js', assetFileNames: 'page[extname]' },
        },
      },
    })
    writeFileSync(join(outDir, 'index.html'), HTML)
    server = await preview({
      ...config,
      build: { outDir },
      preview: { host: '127.0.0.1', port: 0, allowedHosts: true },
    })
    browser = await launchChromium(browserArgs)
  })
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close()
    expect(errors.splice(0)).toEqual([])
  })
  afterAll(async () => {
    await browser?.close()
    await server?.close()
    rmSync(outDir, { recursive: true })
  })

  return {
    /** Opens the page in a fresh profile, or, given `beside`, in another tab of that page's profile. */
    async open({ query = '', beside, host = '127.0.0.1', ...options } = {}) {
      const context =
        beside?.context() ?? (await browser.newContext({ viewport: { width: 1000, height: 700 }, ...options }))
      const page = await context.newPage()
      page.on('pageerror', (error) => errors.push(error.stack))
      await page.goto(`http://${host}:${server.httpServer.address().port}/?${query}`)
      return page
    },
  }
}
