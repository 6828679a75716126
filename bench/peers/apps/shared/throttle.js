/** Returns a function that is true at most once every `ms` (always, without `ms`). */
export function every(ms = 0) {
  let last = -Infinity
  return () => {
    if (performance.now() - last < ms) return false
    last = performance.now()
    return true
  }
}
