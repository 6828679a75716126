export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

export const fixed = (value) => Number(value.toPrecision(3))

/** The median of each kit's rounds, after one to warm up. Kits take turns, so that a busy machine slows them alike. */
export async function compare(kits, rounds, measure) {
  const results = Object.keys(kits).map((name) => [name, []])
  for (let round = 0; round <= rounds; round++)
    for (const [name, values] of results) values.push(await measure(kits[name]))
  return Object.fromEntries(results.map(([name, values]) => [name, median(values.slice(1))]))
}
