export { POST } from '../../../handler.mjs'
