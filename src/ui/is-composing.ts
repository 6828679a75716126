import type { KeyboardEvent } from 'react'

/** Safari ends a composition before the key that ended it arrives, and marks that key only by its code. */
export const isComposing = ({ nativeEvent }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229
