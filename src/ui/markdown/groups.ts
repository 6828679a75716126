/** Splits the lines, items or rows of a long block into groups, so that growth touches only the last one. */
export const inGroups = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size))
