import type { Choice, Field } from './field.ts'

/** Drops case, accents, spaces and joining marks, in which people and models differ from a schema. */
const loose = (text: unknown): string =>
  String(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\s_]|(?<=\p{L})-/gu, '')
    .toLowerCase()

/** Makes a search for the one item that a name means: exactly, by its first name, or else loosely, by any. */
function searchBy<Item>(
  namesOf: (item: Item) => unknown[],
): (items: readonly Item[], name: string) => Item | undefined {
  const indexes = new WeakMap<readonly Item[], { exact: Map<string, Item>; near: Map<string, Item | undefined> }>()
  return (items, name) => {
    let index = indexes.get(items)
    if (!index) {
      index = { exact: new Map(), near: new Map() }
      indexes.set(items, index)
      for (const item of items) {
        index.exact.set(`${namesOf(item)[0]}`, item)
        // A loose name that two items share means neither.
        for (const own of new Set(namesOf(item).map(loose))) index.near.set(own, index.near.has(own) ? undefined : item)
      }
    }
    return index.exact.get(name) ?? index.near.get(loose(name))
  }
}

export const findField = /* @__PURE__ */ searchBy<Field>(({ key, title }) => [key, title])

export const findChoice = /* @__PURE__ */ searchBy<Choice>(({ value, label }) => [value, label])
