const tidy = (value) =>
  String(value ?? '')
    .trim()
    .toLowerCase()
    .replace(/^(\d\d:\d\d):00$/, '$1')

/** Counts the fields that should be filled, and any that were filled when they should not be. */
export function scoreFields(fields, expected, state) {
  const counted = Object.keys(fields).filter((key) => key in expected || tidy(state[key]))
  return { fields: counted.length, right: counted.filter((key) => tidy(state[key]) === tidy(expected[key])).length }
}

export function summarise(results) {
  const sum = (count) => results.reduce((total, result) => total + Number(count(result)), 0)
  const share = (part, whole) => `${Math.round((100 * part) / (whole || 1))}% (${part}/${whole})`
  return {
    'fields right': share(
      sum(({ right }) => right),
      sum(({ fields }) => fields),
    ),
    finished: share(
      sum(({ finishes, isDone }) => finishes && isDone),
      sum(({ finishes }) => finishes),
    ),
    'finished unasked': sum(({ finishes, isDone }) => !finishes && isDone),
    'requests a turn': (sum(({ requests }) => requests) / sum(({ lines }) => lines.length)).toFixed(2),
    'failed turns': sum(({ failures }) => failures),
  }
}
