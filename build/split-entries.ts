import { resolve } from 'node:path'
import type { Plugin } from 'rolldown'
import { entries, nameOf, source } from './source.ts'

/** Modules that exist only in the build, by id. Each is one statement of an entry, which re-exports from `file`. */
const publicModules = new Map<string, { file: string; code: string }>()

export const sourceFileOf = (id: string): string => publicModules.get(id)?.file ?? id

/**
 * Publishes an entry as a list of `export *`, each from a module that has the public names of one file. If an entry
 * named its exports, esbuild would take an app that uses one to reach them all, and load the lazy files at once.
 */
export const splitEntries: Plugin = {
  name: 'split-entries',
  transform(code, entry) {
    if (!entries.includes(entry)) return null
    const files = this.parse(code, { lang: 'ts' }).body.flatMap((statement) => {
      if (!('exportKind' in statement && 'source' in statement && statement.source) || statement.exportKind === 'type')
        return []
      const file = resolve(source, statement.source.value)
      if (entries.includes(file)) return nameOf(file)
      const id = resolve(source, `${nameOf(file)}.public.ts`)
      publicModules.set(id, { file, code: code.slice(statement.start, statement.source.start) + JSON.stringify(file) })
      this.emitFile({ type: 'chunk', id, preserveSignature: 'strict' })
      return nameOf(id)
    })
    return files.map((file) => `export * from './${file}.js'`).join('\n')
  },
  resolveId(specifier, importer = '') {
    if (entries.includes(importer)) return { id: specifier, external: true }
    return publicModules.has(specifier) ? specifier : null
  },
  load: (id) => publicModules.get(id)?.code,
}
