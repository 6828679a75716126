import { useState } from 'react'

/** State that lasts as long as the tab. Where storage is blocked, it lasts until a reload. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `playground:${name}`
  const [value, setValue] = useState((): Value => {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial
    } catch {
      return initial
    }
  })
  function remember(next: Value): void {
    setValue(next)
    try {
      sessionStorage.setItem(key, JSON.stringify(next))
    } catch {}
  }
  return [value, remember]
}
