import { getRequestListener } from '@hono/node-server'
import { POST } from './handler.mjs'

const mount = ({ middlewares }) =>
  void middlewares.use('/api/chat', getRequestListener(POST, { overrideGlobalObjects: false }))

export default { plugins: [{ name: 'proxy', configureServer: mount, configurePreviewServer: mount }] }
