import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, it } from 'vitest'

const read = (file) => readFileSync(new URL(`../${file}`, import.meta.url), 'utf8')
const filesIn = (folder) =>
  readdirSync(new URL(`../${folder}`, import.meta.url), { recursive: true })
    .map((file) => posix.join(folder, file.replaceAll('\\', '/')))
    .filter((file) => /\.tsx?$/.test(file) && !/\/(node_modules|dist)\//.test(file))

/** Static, dynamic and type-only imports alike. */
const importsOf = (file) =>
  Array.from(
    read(file).matchAll(/(?:^(?:import|export|\})[^'\n]*?\bfrom |^import |\bimport\()'([^']+)'/gm),
    ([, target]) => (target.startsWith('.') ? posix.join(posix.dirname(file), target) : target),
  )

const source = new Map(filesIn('src').map((file) => [file, importsOf(file)]))
const isEntry = (file) => file.split('/').length === 2
const folderOf = (file) => file.split('/')[1]
const edges = [...source].flatMap(([file, targets]) => targets.map((target) => [file, target]))

const MAY_IMPORT = {
  core: [],
  adapters: ['core'],
  storage: ['core'],
  server: ['core'],
  testing: ['core'],
  react: ['core', 'storage'],
  ui: ['core', 'react'],
}

it('imports point one way', () => {
  const crossings = edges.filter(
    ([file, target]) => !isEntry(file) && source.has(target) && folderOf(file) !== folderOf(target),
  )
  expect(crossings.length).toBeGreaterThan(100)
  expect(crossings.filter(([file, target]) => !MAY_IMPORT[folderOf(file)].includes(folderOf(target)))).toEqual([])
})

it('no import comes back to its file, not even a type', () => {
  const cleared = new Set()
  function visit(file, trail) {
    expect(trail, 'an import cycle').not.toContain(file)
    if (cleared.has(file)) return
    for (const target of source.get(file) ?? []) visit(target, [...trail, file])
    cleared.add(file)
  }
  for (const file of source.keys()) visit(file, [])
})

it('only hooks and components know React, and only components have markup', () => {
  const outside = (file) => !['react', 'ui'].includes(folderOf(file))
  expect(edges.filter(([file, target]) => outside(file) && /^(react|zustand$|zustand\/react)/.test(target))).toEqual([])
  expect([...source.keys()].filter((file) => file.endsWith('.tsx') && folderOf(file) !== 'ui')).toEqual([])
})

it('entry files only re-export', () => {
  for (const file of [...source.keys()].filter(isEntry))
    expect(
      read(file)
        .replace(/^\/\/.*|export (type )?(\*|\{[^}]*\})( from '[^']+')?/gm, '')
        .trim(),
      file,
    ).toBe('')
})

it('the playground uses the package by its public names', () => {
  expect(
    filesIn('playground')
      .flatMap(importsOf)
      .filter((target) => target.startsWith('src/')),
  ).toEqual([])
})
