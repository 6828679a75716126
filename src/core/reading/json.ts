/** Small models often send an object or a list as JSON text. Anything else comes back as it is. */
export function unquote(raw: unknown): unknown {
  try {
    return typeof raw === 'string' && /^\s*[[{]/.test(raw) ? JSON.parse(raw) : raw
  } catch {
    return raw
  }
}
