/** Splits many blocks, items or rows into groups, so that growth touches only the last one. */
export const inGroups = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size))

export const sameItems = <Item>(a: Item[], b: Item[], same: (a: Item, b: Item) => boolean): boolean =>
  a.length === b.length && a.every((item, i) => same(item, b[i] as Item))
