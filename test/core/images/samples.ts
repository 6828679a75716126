import { crc32 } from 'node:zlib'

const decode = (base64) => Buffer.from(base64, 'base64')
export const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')))
const bigEndian = (value, length) => Buffer.from(value.toString(16).padStart(length * 2, '0'), 'hex')
const littleEndian = (value, length) => bigEndian(value, length).reverse()

/** A red rectangle of 16 by 8 pixels. The JPEG is progressive, with restart markers. */
export const RED = {
  jpeg: decode(
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/2wBDAQkJCQwLDBgNDRgyIRwhMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjL/wgARCAAIABADASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAX/xAAVAQEBAAAAAAAAAAAAAAAAAAAFBv/dAAQAAf/aAAwDAQACEAMQAAABigy4/8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABBQJ//9B//8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAgBAwEBPwF//8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAgBAgEBPwF//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAGPwJ//9B//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPyF//9B//9oADAMBAAIAAwAAABAH/8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAgBAwEBPxB//8QAFBEBAAAAAAAAAAAAAAAAAAAAAP/aAAgBAgEBPxB//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPxB//9B//9k=',
  ),
  png: decode(
    'iVBORw0KGgoAAAANSUhEUgAAABAAAAAICAIAAAB/FOjAAAAAFElEQVR4nGP8z0AaYCJR/agGogAAk1ABD/lxFxUAAAAASUVORK5CYII=',
  ),
  webp: decode('UklGRhwAAABXRUJQVlA4TA8AAAAvD8ABAAcQ/Y/+ByKi/wEA'),
  gif: decode('R0lGODdhEAAIAIEAAP8AAAAAAAAAAAAAACwAAAAAEAAIAAAIFQABCBxIsKDBgwgTKlzIsKHDhwgDAgA7'),
  avif: decode(
    'AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAAKwAAAChpaW5mAAAAAAABAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAABqaXBycAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAAEAAAAAgAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBAAwAAAAAE2NvbHJuY2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQBAoMEAAAAM21kYXQSAAoIGAy/tEBDQaEyHRTHh4ZlAgggnlAAAADLqtUYYGkOMO89XqAGsK5T',
  ),
  bmp: decode(
    'Qk26AAAAAAAAADoAAAAoAAAAEAAAAAgAAAABAAgAAAAAAIAAAADEDgAAxA4AAAEAAAABAAAAAAD/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA',
  ),
  cmyk: decode(
    '/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwAIBgYHBgUIBwcHCQkICgwUDQwLCwwZEhMPFB0aHx4dGhwcICQuJyAiLCMcHCg3KSwwMTQ0NB8nOT04MjwuMzQy/8AAFAgACAAQBEMRAE0RAFkRAEsRAP/EABYAAQEBAAAAAAAAAAAAAAAAAAAHCP/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAOBEMATQBZAEsAAD8Av7P7P6/gD//Z',
  ),
}

export const HEIC = bytes('\0\0\0\x18ftypheic\0\0\0\0mif1heic', RED.avif.subarray(32))
export const LOCATION = '48,51.50N 2,17.67E'

/** EXIF with an orientation and a GPS directory that names `LOCATION`. */
export function exif(orientation, order = 'II') {
  const number = order === 'II' ? littleEndian : bigEndian
  const entry = (tag, type, count, value) => bytes(number(tag, 2), number(type, 2), number(count, 4), value)
  const directory = (...entries) => bytes(number(entries.length, 2), ...entries, number(0, 4))
  return bytes(
    order,
    number(42, 2),
    number(8, 4),
    directory(entry(0x112, 3, 1, bytes(number(orientation, 2), '\0\0')), entry(0x8825, 4, 1, number(38, 4))),
    directory(entry(0x1c, 7, LOCATION.length, number(56, 4))),
    LOCATION,
  )
}

export const jpegSegment = (marker, data) => bytes([0xff, marker], bigEndian(data.length + 2, 2), data)
export const pngChunk = (name, data) =>
  bytes(bigEndian(data.length, 4), name, data, bigEndian(crc32(bytes(name, data)), 4))
const riffChunk = (name, data) => bytes(name, littleEndian(data.length, 4), data, data.length % 2 ? '\0' : '')
const gifBlock = (label, ...blocks) => bytes([0x21, label], ...blocks.flatMap((text) => [[text.length], text]), '\0')

/** Each puts `LOCATION` everywhere its format has room for it, and after the file's end. */
export const tagged = {
  jpeg: (file, tags) =>
    bytes(
      file.subarray(0, 2),
      jpegSegment(0xe1, bytes('Exif\0\0', tags)),
      jpegSegment(0xe1, `http://ns.adobe.com/xap/1.0/\0${LOCATION}`),
      jpegSegment(0xed, `Photoshop 3.0\0${LOCATION}`),
      file.subarray(2, -2),
      jpegSegment(0xfe, LOCATION),
      file.subarray(-2),
      LOCATION,
    ),
  png: (file, tags) =>
    bytes(
      file.subarray(0, 33),
      pngChunk('eXIf', tags),
      file.subarray(33, -12),
      pngChunk('tEXt', `Location\0${LOCATION}`),
      file.subarray(-12),
      LOCATION,
    ),
  webp: (file, tags) => {
    const extended = riffChunk('VP8X', bytes('\x0c\0\0\0', littleEndian(15, 3), littleEndian(7, 3)))
    const chunks = [extended, file.subarray(12), riffChunk('XMP ', `${LOCATION}.`), riffChunk('EXIF', tags)]
    return bytes(riffChunk('RIFF', bytes('WEBP', ...chunks)), LOCATION)
  },
  gif: (file) =>
    bytes(file.subarray(0, -1), gifBlock(0xfe, LOCATION), gifBlock(0xff, 'XMP DataXMP', LOCATION), ';', LOCATION),
}

/** A PNG whose header claims this size. */
export const pngOfSize = (width, height) =>
  bytes(
    RED.png.subarray(0, 8),
    pngChunk('IHDR', bytes(bigEndian(width, 4), bigEndian(height, 4), RED.png.subarray(24, 29))),
    RED.png.subarray(33),
  )
