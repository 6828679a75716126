const tidy = (value) =>
  String(value ?? '')
    .toLowerCase()
    .replace(/^(\d\d:\d\d):00$/, '$1')
    .replace(/[^\p{L}\p{N}]/gu, '')

/** `expected` gives each field's value, or a list of accepted ones. Any field that it leaves out must be empty. */
export function scoreFields(fields, expected, state) {
  const isRight = (key) => key in expected && [expected[key]].flat().map(tidy).includes(tidy(state[key]))
  const keys = Object.keys(fields)
  return {
    fields: Object.keys(expected).length,
    right: keys.filter(isRight).length,
    wrong: keys.filter((key) => tidy(state[key]) && !isRight(key)).length,
  }
}

export function summarise(results) {
  const sum = (count) => results.reduce((total, result) => total + Number(count(result) ?? 0), 0)
  const [fields, right, wrong] = ['fields', 'right', 'wrong'].map((key) => sum((result) => result[key]))
  const share = (part) => `${part} (${Math.round((100 * part) / (fields || 1))}%)`
  const turns = sum(({ lines }) => lines.length)
  return {
    fields,
    right: share(right),
    wrong: share(wrong),
    errors: wrong + fields - right,
    's a turn': +(sum(({ ms }) => ms) / turns / 1000).toFixed(1),
    'requests a turn': +(sum(({ requests }) => requests) / turns).toFixed(2),
    'failed turns': sum(({ failures }) => failures),
    finished: `${sum(({ finishes, isDone }) => finishes && isDone)} of ${sum(({ finishes }) => finishes)}`,
    'finished unasked': sum(({ finishes, isDone }) => finishes === false && isDone),
  }
}
