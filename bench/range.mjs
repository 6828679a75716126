export const range = (count, make) => Array.from({ length: count }, (_, index) => make(index))
