import { readdirSync } from 'node:fs'
import { relative, resolve } from 'node:path'

export const source = resolve(import.meta.dirname, '../src')

/** A file's path below `src` and `dist`, without its extension. */
export const nameOf = (file: string): string =>
  relative(source, file)
    .replaceAll('\\', '/')
    .replace(/\.tsx?$/, '')

export const entries = readdirSync(source).flatMap((file) =>
  /(?<!styles)\.ts$/.test(file) ? resolve(source, file) : [],
)
