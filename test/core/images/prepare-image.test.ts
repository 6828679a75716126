import fc from 'fast-check'
import { AgentError, prepareImage } from 'frontoffice/core'
import { describe, expect, test, vi } from 'vitest'
import { scriptedBot } from '../../support/bots.ts'
import { bytes, exif, HEIC, jpegSegment, LOCATION, pngChunk, pngOfSize, RED, tagged } from './samples.ts'

const FORMATS = ['jpeg', 'png', 'webp', 'gif']
const prepare = (file) => prepareImage(new Blob([file], { type: 'application/octet-stream' }))
const fileOf = (image) => Buffer.from(image.base64, 'base64')
const pngWithData = (data) => bytes(RED.png.subarray(0, 33), pngChunk('IDAT', data), RED.png.subarray(-12))
const base64 = RED.png.toString('base64')

describe('with no canvas', () => {
  test.each(FORMATS)('a clean %s is known by its bytes and passed on as it is', async (format) => {
    expect(await prepare(RED[format])).toStrictEqual({
      id: expect.any(String),
      mediaType: `image/${format}`,
      base64: RED[format].toString('base64'),
      width: 16,
      height: 8,
    })
  })

  test.each(['jpeg', 'png', 'gif'])('a %s loses its metadata and nothing else', async (format) => {
    expect(fileOf(await prepare(tagged[format](RED[format], exif(1))))).toEqual(RED[format])
  })

  test('a WebP loses its metadata, and its header says so', async () => {
    const file = fileOf(await prepare(tagged.webp(RED.webp, exif(1))))
    expect(file.subarray(30)).toEqual(RED.webp.subarray(12))
    expect([file.readUInt32LE(4), file[20]]).toEqual([file.length - 8, 0])
  })

  test.each(['jpeg', 'png', 'webp'])('a sideways %s keeps its orientation, but not its location', async (format) => {
    for (const order of ['II', 'MM']) {
      const image = await prepare(tagged[format](RED[format], exif(6, order)))
      expect(fileOf(image).includes(LOCATION)).toBe(false)
      expect(image).toMatchObject({ width: 8, height: 16 })
      expect(await prepare(fileOf(image))).toMatchObject({ width: 8, base64: image.base64 })
    }
  })

  test('the orientation left in a PNG has a valid checksum', async () => {
    const file = fileOf(await prepare(tagged.png(RED.png, exif(6))))
    expect(file.subarray(33, 71)).toEqual(pngChunk('eXIf', file.subarray(41, 67)))
  })

  test('a colour profile stays', async () => {
    const file = bytes(RED.jpeg.subarray(0, 2), jpegSegment(0xe2, 'ICC_PROFILE\0\x01\x01'), RED.jpeg.subarray(2))
    expect(fileOf(await prepare(file))).toEqual(file)
  })

  test('2,000 pixels a side is the most', async () => {
    expect(await prepare(pngOfSize(2000, 2000))).toMatchObject({ width: 2000 })
    await expect(prepare(pngOfSize(10, 2001))).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('2,000 pixels'),
    })
  })

  test('the largest image is just under 5 MB as base64', async () => {
    const ofLength = (length) => pngWithData(Buffer.alloc(length - 57))
    expect((await prepare(ofLength(3_749_997))).base64.length).toBe(4_999_996)
    await expect(prepare(ofLength(3_749_998))).rejects.toMatchObject({ code: 'too-large' })
  })

  test('a message is refused whole if its images together pass 16 MB as base64', async () => {
    const large = { imageBase64: pngWithData(Buffer.alloc(3_500_000)).toString('base64') }
    const { bot, state } = scriptedBot(['Seen'])
    await expect(bot.sendMessage({ images: Array(4).fill(large) })).rejects.toMatchObject({ code: 'too-large' })
    expect(state()).toMatchObject({ messages: [], queued: [] })
    expect(await bot.sendMessage({ images: Array(3).fill(large) })).toBe('Seen')
  })

  test('any EXIF, however damaged, leaves the image usable', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(70), fc.uint8Array({ maxLength: 20 }), async (length, rest) => {
        const image = await prepare(tagged.jpeg(RED.jpeg, bytes(exif(1).subarray(0, length), rest)))
        expect(image.width * image.height).toBe(128)
      }),
      { seed: 1 },
    )
  })

  test('a file cut short anywhere is refused', async () => {
    for (const format of FORMATS) {
      // The WebP's last byte is only padding.
      const needed = RED[format].length - (format === 'webp' ? 1 : 0)
      for (let length = 0; length < needed; length++) {
        await expect(prepare(RED[format].subarray(0, length))).rejects.toMatchObject({ code: 'invalid-image' })
      }
    }
  })

  test('a file with any byte changed gives an image or an AgentError', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...FORMATS), fc.nat(), fc.nat(255), async (format, at, byte) => {
        const file = tagged[format](RED[format], exif(6))
        file[at % file.length] = byte
        const result = await prepare(file).catch((error) => error)
        expect(result instanceof AgentError || result.mediaType === `image/${format}`).toBe(true)
      }),
      { seed: 1, numRuns: 1000 },
    )
  })
})

describe('input', () => {
  test.each([
    ['a described Blob', { image: new Blob([RED.png]) }],
    ['base64', { imageBase64: base64 }],
    ['a data: URL with the wrong type', { imageBase64: `data:image/jpeg;base64,${base64}` }],
    ['base64 with line breaks', { imageBase64: ` ${base64.replace(/.{7}/g, '$&\r\n')}\n` }],
    ['unpadded base64url', { imageBase64: RED.png.toString('base64url') }],
  ])('%s gives the same image', async (_, input) => {
    const image = await prepareImage({ ...input, imageDescription: 'red' })
    expect(image).toMatchObject({ mediaType: 'image/png', base64, description: 'red' })
  })

  test('a Blob with an `image` method, as in Bun, is still a Blob', async () => {
    expect(await prepareImage(Object.assign(new Blob([RED.png]), { image() {} }))).toMatchObject({ base64 })
  })

  test('megabytes of wrapped base64 come through whole', async () => {
    const long = pngWithData(Buffer.alloc(2_500_000, 'seven\xff\xfe', 'latin1')).toString('base64')
    const image = await prepareImage({ imageBase64: long.replace(/.{76}/g, '$&\n') })
    expect(image.base64 === long).toBe(true)
  })

  test.each([
    ['an empty file', new Blob([]), 'empty'],
    ['a PDF', new Blob(['%PDF-1.7']), 'PDF'],
    ['a HEIC photo', new Blob([HEIC]), 'HEIC'],
    ['an AVIF image', new Blob([RED.avif]), 'AVIF'],
    ['text', new Blob(['hello'], { type: 'image/png' }), 'not an image'],
    ['a file name as base64', { imageBase64: 'photo.png' }, 'base64'],
    ['a file that has gone', { image: { size: 1, arrayBuffer: () => Promise.reject(new Error()) } }, 'again'],
    ['nothing', undefined, 'imageBase64'],
    ['a string', 'photo.png', 'imageBase64'],
  ])('%s is refused with the reason', async (_, input, reason) => {
    await expect(prepareImage(input)).rejects.toMatchObject({
      code: 'invalid-image',
      message: expect.stringContaining(reason),
    })
  })

  test('a file over 50 MB is refused unread', async () => {
    const image = { size: 50_000_001, arrayBuffer: vi.fn() }
    await expect(prepareImage({ image })).rejects.toMatchObject({ code: 'too-large' })
    expect(image.arrayBuffer).not.toHaveBeenCalled()
  })

  test('a refused image does not hold up the next', async () => {
    const results = await Promise.allSettled([prepare('nonsense'), prepare(RED.png)])
    expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled'])
  })
})

describe('an image that is already prepared', () => {
  test('comes back without waiting its turn, with any new description', async () => {
    const image = await prepareImage({ imageBase64: base64, imageDescription: 'old' })
    let release
    const arrayBuffer = () =>
      new Promise((resolve) => {
        release = resolve
      })
    const slow = prepareImage({ image: { size: 1, arrayBuffer } })
    await vi.waitFor(() => expect(release).toBeDefined())

    expect(await prepareImage(image)).toStrictEqual(image)
    expect(await prepareImage({ ...image, description: 'new' })).toStrictEqual({ ...image, description: 'new' })
    expect(await prepareImage({ ...image, description: '' })).not.toHaveProperty('description')
    release(RED.png)
    await slow
  })

  test('is checked again, under a new id, once its bytes are swapped', async () => {
    const image = await prepare(RED.png)
    image.base64 = tagged.jpeg(RED.jpeg, exif(1)).toString('base64')
    const checked = await prepareImage(image)
    expect(checked).toMatchObject({ mediaType: 'image/jpeg', base64: RED.jpeg.toString('base64') })
    expect(checked.id).not.toBe(image.id)
  })

  test('cannot be imitated', async () => {
    const imitation = { id: 'a', mediaType: 'image/png', base64: btoa('%PDF'), width: 1, height: 1 }
    await expect(prepareImage(imitation)).rejects.toMatchObject({ code: 'invalid-image' })
  })
})
