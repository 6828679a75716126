let words: number[] = []

/** 96 random bits. `crypto.randomUUID` would do, but plain-http pages lack it. */
export function createId(): string {
  // Drawn in bulk, since one draw costs as much as a tenth of a step of the loop.
  if (!words.length) words = [...crypto.getRandomValues(new Uint32Array(300))]
  return words
    .splice(-3)
    .map((word) => word.toString(36).padStart(7, '0'))
    .join('')
}
