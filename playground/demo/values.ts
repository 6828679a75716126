export type Values = Record<string, unknown>

export const getAt = (values: Values, path: string): unknown =>
  path.split('.').reduce<unknown>((part, key) => (part as Values | undefined)?.[key], values)

export function setAt(values: Values, path: string, value: unknown): void {
  const [key = '', ...rest] = path.split('.')
  if (!rest.length) values[key] = value
  else {
    values[key] = { ...(values[key] as Values) }
    setAt(values[key] as Values, rest.join('.'), value)
  }
}
