export type PlainRecord = Record<string, unknown>

export const isRecord = (value: unknown): value is PlainRecord =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)

const isFile = (value: unknown): value is File => value instanceof Blob

export const stableJson = (value: unknown): string =>
  JSON.stringify(value, (_, part) => {
    if (isFile(part)) return [part.name, part.size, part.lastModified]
    return isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part
  })

/** Deep equality of JSON values. A key whose value is undefined counts as absent. A file equals only itself. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((part, index) => isSame(part ?? null, b[index] ?? null))
  if (!isRecord(a) || !isRecord(b) || isFile(a) || isFile(b))
    return a instanceof Date || b instanceof Date ? stableJson(a) === stableJson(b) : Object.is(a, b)
  const isShared = (key: string): boolean => b[key] === undefined || Object.hasOwn(a, key)
  return Object.keys(a).every((key) => isSame(a[key], b[key])) && Object.keys(b).every(isShared)
}

export const mapValues = <From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]))

export const filterValues = <Value>(
  record: Record<string, Value>,
  test: (value: Value, key: string) => boolean,
): Record<string, Value> => Object.fromEntries(Object.entries(record).filter(([key, value]) => test(value, key)))

/** As a round trip through JSON, which is many times slower because it copies each text too. */
export function copyJson<Value>(value: Value): Value {
  if (typeof value === 'string' || value === undefined) return value
  // JSON has no negative zero.
  if (Number.isFinite(value)) return (value || 0) as Value
  if (Array.isArray(value)) return [...value].map((part) => copyJson(part) ?? null) as Value
  // `toJSON` decides what is copied, and assigning to `__proto__` would set the copy's prototype.
  if (!isRecord(value) || value.constructor !== Object || 'toJSON' in value || Object.hasOwn(value, '__proto__')) {
    const json: string | undefined = JSON.stringify(value)
    return json && JSON.parse(json)
  }
  const copy: PlainRecord = {}
  for (const key of Object.keys(value)) {
    const part = copyJson(value[key])
    if (part !== undefined) copy[key] = part
  }
  return copy as Value
}

/** A 64-bit hash. It is not cryptographic. */
export function fingerprint(text: string): string {
  let high = 0x811c9dc5
  let low = text.length
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 0x9e3779b1)
    low = Math.imul(low ^ (high >>> 15) ^ (low >>> 13), 0x85ebca77)
  }
  return `${(high >>> 0).toString(36)}-${(low >>> 0).toString(36)}`
}

function jsonReplacer(_key: string, part: unknown): unknown {
  if (part instanceof Map || part instanceof Set) return [...part]
  return typeof part === 'bigint' ? String(part) : part
}

/** As `JSON.stringify`, but a `Map`, a `Set` and a `bigint` keep their contents. */
export const toJson = (value: unknown): string | undefined => JSON.stringify(value, jsonReplacer)
