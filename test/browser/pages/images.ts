import { prepareImage } from 'frontoffice/core'

const fileOf = (base64) => new File([Uint8Array.fromBase64(base64)], 'scan.txt', { type: 'text/plain' })

Object.assign(globalThis, {
  prepareImage,
  fileOf,
  prepare: (base64) => prepareImage(fileOf(base64)).catch(({ code, message }) => ({ code, message })),

  async paint(width, height, type, draw) {
    const canvas = new OffscreenCanvas(width, height)
    draw(canvas.getContext('2d', { willReadFrequently: true }))
    const blob = await canvas.convertToBlob({ type, quality: 0.95 })
    return new Uint8Array(await blob.arrayBuffer()).toBase64()
  },

  async pixelsOf(base64) {
    const picture = await createImageBitmap(fileOf(base64))
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d', { willReadFrequently: true })
    context.drawImage(picture, 0, 0)
    return context
  },
})

if (!globalThis.document) globalThis.onmessage = async ({ data }) => postMessage(await prepare(data))
