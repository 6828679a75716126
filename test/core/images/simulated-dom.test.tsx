import { prepareImage } from 'frontoffice/core'
import { expect, test } from 'vitest'
import { RED } from './samples.ts'

test("an image is passed on in a simulated DOM, as in an app's own tests", async () => {
  const image = await prepareImage(new File([RED.png], 'red.png'))
  expect(image).toMatchObject({ mediaType: 'image/png', base64: RED.png.toString('base64') })
})
