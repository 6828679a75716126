// What an app gets from the built package. Bytes are minified and gzipped, without React and zod.
// `npm run peers -- --work fetched` in bench/ measures the same in Chromium, beside other kits.
import { rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import * as esbuild from 'esbuild'
import * as rolldown from 'rolldown'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { entries, nameOf } from '../build/source.ts'
import config from '../rolldown.config.ts'
import { projectRoot, run } from './support/commands.ts'

const BUILT = 'dist-size'
const builtFiles = new Map()

beforeAll(async () => {
  const { output } = await rolldown.build({ ...config, output: { ...config.output, dir: join(projectRoot, BUILT) } })
  for (const file of output) builtFiles.set(`${BUILT}/${file.fileName}`, file)
}, 60_000)
afterAll(() => rmSync(join(projectRoot, BUILT), { recursive: true }))

/** The lazy files that a first reply needs. */
const CHAT = ['core/bot/engine', 'ui/markdown/document']
const FORM_AND_SAVING = ['ui/form/lazy-exports', 'core/memory/turn-lock', 'storage/indexed-db-store']
const TOOLS = ['core/loop/run-calls']

/** What a page fetches only if it meets one of these. */
const NOT_IN_A_PLAIN_CHAT = {
  'a form': /core\/form\/(model|parsing|privacy|schema)\/|state\/(rules|submit)|ui\/form\/|partial-json/,
  'a tool': /loop\/run-calls|reading\/date/,
  'an id': /memory\/(autosave|merge)|indexed-db/,
}
const ON_DEMAND = {
  'a value in words': /chrono-node|n2words|reading\/spoken/,
  'a tool with a plain JSON Schema': /@cfworker/,
  'a searchable field': /downshift|form\/combobox|choices\/(match|run-search|for-model|look-up-labels)/,
  'a guided model': /guided\/respond/,
  'a formula': /temml|markdown\/typeset/,
  'a code block': /sugar-high/,
  'a document': /unpdf|jschardet/,
  'a phone number': /libphonenumber-js/,
  'an amount of money': /reading\/(money|currency)/,
}

/** Bundles an app that uses `names`, and returns a function that says what it fetches with some of its lazy files. */
async function bundle(names) {
  const { metafile, outputFiles } = await esbuild.build({
    stdin: { contents: `export { ${names} } from './${BUILT}/index.js'`, resolveDir: projectRoot },
    absWorkingDir: projectRoot,
    outdir: 'unwritten',
    write: false,
    bundle: true,
    minify: true,
    splitting: true,
    metafile: true,
    format: 'esm',
    external: ['react', 'react-dom'],
    define: { 'process.env.NODE_ENV': '"production"' },
  })
  const { outputs } = metafile
  const chunkOf = (name) => Object.keys(outputs).find((file) => outputs[file].entryPoint === `${BUILT}/${name}.js`)
  const contents = new Map(outputFiles.map((file) => [basename(file.path), file.contents]))
  const sourcesOf = (chunks) =>
    [...chunks]
      .flatMap((chunk) => Object.keys(outputs[chunk].inputs))
      .flatMap((file) => builtFiles.get(file)?.moduleIds ?? file)
      .join()
  return (lazyFiles) => {
    const files = new Set(['unwritten/stdin.js', ...lazyFiles.map(chunkOf)])
    for (const file of files)
      for (const { kind, external, path } of outputs[file].imports)
        if (kind === 'import-statement' && !external) files.add(path)
    return {
      files: files.size,
      bytes: [...files].reduce((sum, file) => sum + gzipSync(contents.get(basename(file)), { level: 9 }).length, 0),
      fetched: sourcesOf(files),
      bundled: sourcesOf(Object.keys(outputs)),
    }
  }
}

function expectNotFetched({ bundled, fetched }, patterns) {
  for (const [need, pattern] of Object.entries(patterns))
    expect([need, pattern.test(bundled), pattern.exec(fetched)?.[0]]).toEqual([need, true, undefined])
}

it('a plain chat stays within its budget, and ships neither zod nor an SDK', async () => {
  const { bytes, files, fetched, bundled } = (await bundle('AgentChat'))(CHAT)
  expect(bytes).toBeLessThanOrEqual(77_000)
  expect(files).toBeLessThanOrEqual(12)
  expect(fetched).toContain('node_modules/zustand/')
  expect(bundled.match(/node_modules\/(zod|openai|@anthropic-ai|p-queue|@wllama)\//)?.[0]).toBeUndefined()
})

it('a plain chat fetches nothing that it has not met, whatever else the app imports', async () => {
  const fetchedWith = await bundle('AgentChat, AgentProvider, AgentError, Markdown, proxyAdapter, tool, useBot')
  expectNotFetched(fetchedWith(CHAT), { ...NOT_IN_A_PLAIN_CHAT, ...ON_DEMAND })
  const withoutForm = [...CHAT, ...TOOLS, 'core/memory/turn-lock', 'storage/indexed-db-store', 'core/files/read-file']
  expectNotFetched(fetchedWith(withoutForm), { 'a form': NOT_IN_A_PLAIN_CHAT['a form'] })
})

it('the README’s example stays within its budget, and fetches nothing that it has not met', async () => {
  const fetchedWith = await bundle('AgentChat, defineSkill, proxyAdapter')
  const firstReply = fetchedWith([...CHAT, ...TOOLS, ...FORM_AND_SAVING])
  expect(firstReply.bytes).toBeLessThanOrEqual(138_000)
  expectNotFetched(firstReply, ON_DEMAND)
  // A file that one of these imported would be a further round trip before the page can be read.
  const toRead = ['ui/markdown/document', ...FORM_AND_SAVING]
  expect(fetchedWith(toRead).files).toBe(fetchedWith([]).files + toRead.length)
})

it.each(entries.map(nameOf))('the built entry %s loads in Node, and exports what its source does', async (name) => {
  const program = `import('./${BUILT}/${name}.js').then((built) => console.log(JSON.stringify(Object.keys(built))))`
  const source = await import(join(projectRoot, `src/${name}.ts`))
  expect(JSON.parse(await run(process.execPath, ['--eval', program]))).toEqual(Object.keys(source).sort())
})
