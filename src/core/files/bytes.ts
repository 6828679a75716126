export type Bytes = Uint8Array<ArrayBuffer>

/** One character per byte. `apply` is several times quicker here than a spread. */
export const textAt = (bytes: Bytes, start: number, length: number): string =>
  String.fromCharCode.apply(null, bytes.subarray(start, start + length) as unknown as number[])

export function bytesOf(text: string): Bytes {
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
  return bytes
}

export const viewOf = (bytes: Bytes): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)

export function join(parts: Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

/** A multiple of three, so that no padding falls in the middle, and small enough to pass as arguments. */
const BYTES_PER_CALL = 30_000
const CHARACTERS_PER_TASK = 1_000_000

export function toBase64(bytes: Bytes): string {
  let base64 = ''
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) base64 += btoa(textAt(bytes, at, BYTES_PER_CALL))
  return base64
}

/** Takes either alphabet, with or without padding, white space or a `data:` prefix. */
export async function fromBase64(text: string): Promise<Bytes> {
  const [prefix = ''] = /^\s*data:[^,]*,/i.exec(text) ?? []
  if (prefix && !/;base64,$/i.test(prefix)) {
    // Hand-written SVG URLs leave the % of "100%" as it is.
    return new TextEncoder().encode(text.slice(prefix.length).replace(/(%[\da-f]{2})+/gi, decodeURIComponent))
  }
  const parts: Bytes[] = []
  let pending = ''
  for (let at = prefix.length; at < text.length; at += CHARACTERS_PER_TASK) {
    if (parts.length) await pause()
    const slice = text.slice(at, at + CHARACTERS_PER_TASK)
    pending += slice.replace(/\s+/g, '').replaceAll('-', '+').replaceAll('_', '/')
    const whole = pending.length - (pending.length % 4)
    parts.push(bytesOf(atob(pending.slice(0, whole))))
    pending = pending.slice(whole)
  }
  return join([...parts, bytesOf(atob(pending))])
}

/** Lets the page paint and handle input. Uses a message because a background tab runs only one timer a second. */
export function pause(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = (): void => {
      port1.close()
      resolve()
    }
    port2.postMessage(0)
  })
}
