import { beforeEach, expect, test } from 'vitest'
import { exif, HEIC, LOCATION, pngOfSize, RED, tagged } from '../core/images/samples.ts'
import { servePage } from './site.ts'

/** No eval, no fetch and no worker from a blob. */
const POLICY = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:"
const withPolicy = {
  name: 'policy',
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (request.url === '/?') response.setHeader('Content-Security-Policy', POLICY)
      next()
    })
  },
}
const site = servePage('images.ts', { plugins: [withPolicy] })
let page
beforeEach(async () => {
  page = await site.open()
})

const toFile = (base64) => Buffer.from(base64, 'base64')
const send = (file) => page.evaluate((base64) => prepare(base64), Buffer.from(file).toString('base64'))
const svg = (attributes, content) => `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${content}</svg>`

/** The colours near the top left, top right, bottom left and bottom right. */
async function cornersOf({ base64 }) {
  const names = { 200: 'red', '020': 'lime', '002': 'blue', 220: 'yellow', 222: 'white', 111: 'gray', '000': 'black' }
  const levels = await page.evaluate(async (base64) => {
    const context = await pixelsOf(base64)
    const { width, height } = context.canvas
    return [0.1, 0.9].flatMap((y) =>
      [0.1, 0.9].map((x) => {
        const [...colour] = context.getImageData(x * width, y * height, 1, 1).data.subarray(0, 3)
        return colour.map((channel) => Math.round(channel / 128)).join('')
      }),
    )
  }, base64)
  return levels.map((level) => names[level]).join(' ')
}

const quarters = (width, height) =>
  page
    .evaluate(
      ([width, height]) =>
        paint(width, height, 'image/jpeg', (context) => {
          for (const [index, colour] of ['red', 'lime', 'blue', 'yellow'].entries()) {
            context.fillStyle = colour
            context.fillRect(((index % 2) * width) / 2, ((index >> 1) * height) / 2, width / 2, height / 2)
          }
        }),
      [width, height],
    )
    .then(toFile)

test.each([
  [1, 'red lime blue yellow'],
  [2, 'lime red yellow blue'],
  [3, 'yellow blue lime red'],
  [4, 'blue yellow red lime'],
  [5, 'red blue lime yellow'],
  [6, 'blue red yellow lime'],
  [7, 'yellow lime blue red'],
  [8, 'lime yellow red blue'],
])('a photo with orientation %i arrives upright, with no EXIF', async (orientation, corners) => {
  const image = await send(tagged.jpeg(await quarters(1500, 1100), exif(orientation)))
  expect([image.width, image.height]).toEqual(orientation > 4 ? [1100, 1500] : [1500, 1100])
  expect(await cornersOf(image)).toBe(corners)
  for (const text of ['Exif', LOCATION]) expect(toFile(image.base64).includes(text)).toBe(false)
})

test('24-megapixel sideways photos arrive upright and within the limits, one in memory at a time', async () => {
  const photo = tagged.jpeg(await quarters(6000, 4000), exif(6))
  const { images, mostOpen } = await page.evaluate(async (base64) => {
    const decode = createImageBitmap
    const pictures = []
    let mostOpen = 0
    globalThis.createImageBitmap = async (...input) => {
      pictures.push(await decode(...input))
      mostOpen = Math.max(mostOpen, pictures.filter(({ width }) => width).length)
      return pictures.at(-1)
    }
    return { images: await Promise.all([base64, base64, base64].map(prepare)), mostOpen }
  }, photo.toString('base64'))

  expect(mostOpen).toBe(1)
  for (const image of images) expect(image).toMatchObject({ mediaType: 'image/jpeg', width: 1333, height: 2000 })
  expect(await cornersOf(images[2])).toBe('blue red yellow lime')
  expect(toFile(images[2].base64).includes(LOCATION)).toBe(false)
})

test('the page gets a turn between every two megapixels of scaling', async () => {
  const mostInOneTask = await page.evaluate(
    async (base64) => {
      const { prototype } = OffscreenCanvasRenderingContext2D
      const { drawImage } = prototype
      let [pixels, most] = [0, 0]
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => {
        pixels = 0
      }
      prototype.drawImage = function (source, ...place) {
        const isScaled = !this.getTransform().isIdentity || place.length > 2
        if (isScaled) pixels += source.width * source.height
        most = Math.max(most, pixels)
        port2.postMessage(0)
        drawImage.call(this, source, ...place)
      }
      await prepare(base64)
      return most
    },
    (await quarters(4000, 3000)).toString('base64'),
  )
  expect(mostInOneTask).toBeGreaterThan(0)
  expect(mostInOneTask).toBeLessThan(2e6)
})

test('fine lines shrink to an even tone, with no seams or moiré', async () => {
  const tones = await page.evaluate(async () => {
    const lines = await paint(5003, 2200, 'image/png', (context) => {
      context.fillStyle = 'white'
      context.fillRect(0, 0, 5003, 2200)
      context.fillStyle = 'black'
      for (let x = 0; x < 5003; x += 2) context.fillRect(x, 0, 1, 2200)
    })
    const context = await pixelsOf((await prepare(lines)).base64)
    return [...new Set(context.getImageData(2, 0, 1996, 879).data.filter((_, at) => at % 4 === 0))]
  })
  expect(Math.min(...tones)).toBeGreaterThan(100)
  expect(Math.max(...tones)).toBeLessThan(155)
})

test('pure noise, the hardest thing to compress, still fits', async () => {
  const { mediaType, width, length } = await page.evaluate(async () => {
    const noise = await paint(2000, 2000, 'image/png', (context) => {
      const pixels = context.createImageData(2000, 2000)
      for (let at = 0, seed = 1; at < pixels.data.length; at++) {
        seed = (seed * 48271) % 0x7fffffff
        pixels.data[at] = at % 4 === 3 || seed & 256 ? 255 : 0
      }
      context.putImageData(pixels, 0, 0)
    })
    const { base64, ...image } = await prepare(noise)
    return { ...image, length: base64.length }
  })
  expect([mediaType, width]).toEqual(['image/jpeg', 2000])
  expect(length).toBeLessThan(5_000_000)
})

test.each(Object.keys(RED))('%s works whatever its name and declared type', async (format) => {
  const image = await send(tagged[format]?.(RED[format], exif(1)) ?? RED[format])
  expect(image).toMatchObject({ mediaType: /jpeg|cmyk/.test(format) ? 'image/jpeg' : 'image/png', width: 16 })
  expect(await cornersOf(image)).toBe('red red red red')
  expect(toFile(image.base64).includes(LOCATION)).toBe(false)
})

test('a JPEG that fits is not encoded again, unless it is CMYK', async () => {
  expect(toFile((await send(tagged.jpeg(RED.jpeg, exif(1)))).base64)).toEqual(RED.jpeg)
  expect(toFile((await send(RED.cmyk)).base64).includes('Adobe')).toBe(false)
})

test('an image prepared before a reload keeps its bytes', async () => {
  const images = [await send(await quarters(2500, 500)), await send(RED.webp)]
  await page.reload()
  for (const image of images) expect((await page.evaluate((old) => prepareImage(old), image)).base64).toBe(image.base64)
})

test.each([
  ['black', 'black white white white'],
  ['white', 'white gray gray gray'],
])('%s ink on a transparent ground stays visible', async (ink, corners) => {
  const drawing = await page.evaluate(
    (fillStyle) =>
      paint(99, 99, 'image/png', (context) => Object.assign(context, { fillStyle }).fillRect(0, 0, 40, 40)),
    ink,
  )
  expect(await cornersOf(await send(toFile(drawing)))).toBe(corners)
})

test('a very thin image keeps one pixel', async () => {
  expect(await send(await quarters(9000, 2))).toMatchObject({ width: 2000, height: 1 })
})

test.each(['width="40" height="20"', 'viewBox="0 0 40 20"'])('an SVG with %s is drawn large', async (size) => {
  const drawing = svg(size, '<rect width="50%" height="10" fill="blue"/><foreignObject width="1" height="1"/>')
  const image = await page.evaluate((imageBase64) => prepareImage({ imageBase64 }), `data:image/svg+xml,${drawing}`)
  expect(image).toMatchObject({ mediaType: 'image/png', width: 2000, height: 1000 })
  expect(await cornersOf(image)).toBe('blue white white white')
})

test('an SVG that links to another image makes no request, even with no policy to stop it', async () => {
  page = await site.open({ query: 'no-policy' })
  const requests = []
  page.on('request', (request) => requests.push(request.url()))
  const image = await send(svg('width="9" height="9"', `<image href="${new URL('linked.png', page.url())}"/>`))
  expect(image.width).toBe(2000)
  expect(requests.filter((url) => url.startsWith('http') && !url.endsWith('.js'))).toEqual([])
})

test.each([
  ['an empty file', '', 'invalid-image', 'empty'],
  ['a PDF', '%PDF-1.7', 'invalid-image', 'PDF'],
  ['a HEIC photo', HEIC, 'invalid-image', 'HEIC'],
  ['half a PNG', RED.png.subarray(0, 45), 'invalid-image', 'damaged'],
  ['a broken SVG', '<svg <', 'invalid-image', 'SVG'],
  ['a 400-megapixel image', pngOfSize(20_000, 20_000), 'too-large', '120 megapixels'],
  ['an SVG over 5 MB', svg('', ' '.repeat(5e6)), 'too-large', '5 MB'],
])('%s is refused with the reason', async (_, file, code, reason) => {
  expect(await send(file)).toEqual({ code, message: expect.stringContaining(reason) })
})

test('a worker prepares photos too', async () => {
  const image = await page.evaluate(
    (base64) =>
      new Promise((resolve, reject) => {
        const worker = new Worker('/page.js', { type: 'module' })
        worker.onmessage = ({ data }) => resolve(data)
        worker.onerror = reject
        worker.postMessage(base64)
      }),
    tagged.jpeg(await quarters(3000, 1500), exif(8)).toString('base64'),
  )
  expect(image).toMatchObject({ width: 1000, height: 2000 })
  expect(await cornersOf(image)).toBe('lime yellow red blue')
})

test('when its code cannot be loaded, the error says to check the connection', async () => {
  await page.context().setOffline(true)
  expect(await send(RED.png)).toMatchObject({ code: 'network' })
})
