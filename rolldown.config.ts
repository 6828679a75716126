// Builds the package's script. Vite builds the stylesheet, and `tsc` the declarations.
import { readFileSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import { defineConfig, type Plugin, type PreRenderedChunk, type RenderedChunk } from 'rolldown'
import { PARTS, partOf } from './build/parts.ts'
import { entries, nameOf } from './build/source.ts'
import { sourceFileOf, splitEntries } from './build/split-entries.ts'

/** A lazy file keeps a module of its own. Merged into another, it would be exported as an object that is never shaken. */
const keepLazyFiles: Plugin = {
  name: 'keep-lazy-files',
  resolveId(specifier, importer = '', { kind }) {
    if (kind === 'dynamic-import')
      this.emitFile({ type: 'chunk', id: resolve(dirname(importer), specifier), preserveSignature: 'strict' })
  },
}

function fileNameOf({ name, facadeModuleId, moduleIds }: PreRenderedChunk): string {
  if (facadeModuleId) return `${nameOf(facadeModuleId)}.js`
  return name in PARTS ? 'parts/[name].js' : `${nameOf(moduleIds.at(-1) as string)}.shared.js`
}

const isForClient = (id: string): boolean => readFileSync(sourceFileOf(id), 'utf8').startsWith("'use client'")

const directiveOf = ({ facadeModuleId, moduleIds }: RenderedChunk): string =>
  [facadeModuleId ?? [], moduleIds].flat().some(isForClient) ? "'use client'" : ''

export default defineConfig({
  input: entries,
  external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
  makeAbsoluteExternalsRelative: false,
  preserveEntrySignatures: 'allow-extension',
  platform: 'neutral',
  treeshake: { moduleSideEffects: false },
  checks: { moduleLevelDirective: false },
  plugins: [splitEntries, keepLazyFiles],
  output: {
    dir: 'dist',
    banner: directiveOf,
    chunkFileNames: fileNameOf,
    minifyInternalExports: false,
    codeSplitting: { groups: [{ debugName: 'parts', name: partOf, includeDependenciesRecursively: false }] },
  },
})
