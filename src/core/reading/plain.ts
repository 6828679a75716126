/** Far longer than any number or date, and short enough that no pattern can be slow. */
const MAX_LENGTH = 200

/**
 * Upper case, with ASCII digits and dashes, single spaces, and no accents or direction marks. Overlong text comes back
 * empty. NFKD is kept to the full-width forms, since it would turn 10² into 102.
 */
export function plain(text: string): string {
  const spaced = text.replace(/\s+/g, ' ')
  if (spaced.length > MAX_LENGTH) return ''
  // Most text is ASCII, which none of the slow steps would change.
  if (!/[^ -~]/.test(spaced)) return spaced.toUpperCase().trim()
  return spaced
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKD'))
    .replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`)
    .replace(/[−‐-–]/g, '-')
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|\p{Cf}/gu, '')
    .normalize()
    .toUpperCase()
    .trim()
}

export const twoDigits = (digits: string | number = 0): string => `${digits}`.padStart(2, '0')
