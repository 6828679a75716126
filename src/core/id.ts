/** 96 random bits. `crypto.randomUUID` would do, but plain-http pages lack it. */
export const createId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36).padStart(7, '0')).join('')
