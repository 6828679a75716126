import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import * as esbuild from 'esbuild'
import * as vite from 'vite'

const here = path.dirname(fileURLToPath(import.meta.url))
const OURS = {
  frontoffice: path.join(here, '../../dist/index.js'),
  'frontoffice/styles.css': path.join(here, '../../dist/styles.css'),
}

const bundle = (contents, options) =>
  esbuild.build({
    stdin: { contents, resolveDir: here },
    absWorkingDir: here,
    outdir: 'out',
    alias: OURS,
    nodePaths: [path.join(here, '../node_modules')],
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    jsx: 'automatic',
    metafile: true,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    loader: { '.woff': 'empty', '.woff2': 'empty', '.ttf': 'empty' },
    ...options,
  })

/** What an app has anyway. These go in a script of their own, which is not counted. */
const VENDORS = ['react', 'react/jsx-runtime', 'react-dom', 'react-dom/client', 'zod', 'zod/v4', 'zod/v3']

const IS_VENDOR = RegExp(`^(${VENDORS.join('|')})$`)
const vendorModule = (name) => `module.exports = vendors["${name}"]`
const VENDOR_SCRIPT = '<script src="vendors.js"></script>'

const writeHtml = (outdir, head) =>
  fs.writeFileSync(
    path.join(outdir, 'index.html'),
    `<!doctype html><meta charset="utf-8">${head}<div id="root"></div><script type="module" src="./stdin.js"></script>`,
  )
const STYLESHEET = '<link rel="stylesheet" href="stdin.css">'

const entryOf = (app, page) =>
  `import ${JSON.stringify(path.join(here, 'page.css'))}; import { install } from ${JSON.stringify(path.join(here, page))}; import * as app from ${JSON.stringify(app.file)}; install(app)`

async function withEsbuild(entry, outdir) {
  const vendors = {
    name: 'vendors',
    setup(build) {
      build.onResolve({ filter: IS_VENDOR }, ({ path }) => ({ path, namespace: 'vendor' }))
      build.onLoad({ filter: IS_VENDOR, namespace: 'vendor' }, ({ path }) => ({ contents: vendorModule(path) }))
    },
  }
  await bundle(entry, { outdir, plugins: [vendors] })
  writeHtml(outdir, STYLESHEET + VENDOR_SCRIPT)
}

async function withVite(entry, outDir) {
  const root = `${outDir}-source`
  fs.mkdirSync(root)
  fs.writeFileSync(path.join(root, 'stdin.js'), entry)
  writeHtml(root, VENDOR_SCRIPT)
  const vendors = {
    name: 'vendors',
    enforce: 'pre',
    resolveId: (name) => (IS_VENDOR.test(name) ? `\0vendor:${name}` : null),
    load: (id) => (id.startsWith('\0vendor:') ? vendorModule(id.split(':')[1]) : null),
  }
  await vite.build({
    root,
    base: './',
    configFile: false,
    logLevel: 'error',
    plugins: [vendors],
    resolve: { alias: Object.entries(OURS).map(([name, file]) => ({ find: RegExp(`^${name}$`), replacement: file })) },
    build: { outDir, assetsDir: '.' },
  })
}

/** By workload. */
export const FIRST_VISIT_BUNDLERS = { fetched: withEsbuild, 'fetched-vite': withVite }

export async function buildFirstVisit(app, work, outdir) {
  await FIRST_VISIT_BUNDLERS[work](entryOf(app, 'first-visit.js'), outdir)
  const vendors = VENDORS.map((name) => `"${name}": require("${name}")`)
  await bundle(`window.vendors = { ${vendors} }`, { outdir, entryNames: 'vendors', format: 'iife', splitting: false })
}

export async function buildPage(app, outdir) {
  // Aliases resolve from this folder, so that everyone has the same React.
  await bundle(entryOf(app, 'page.js'), { outdir, alias: { ...OURS, react: 'react', 'react-dom': 'react-dom' } })
  writeHtml(outdir, STYLESHEET)
}
