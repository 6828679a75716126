import type { RequestListener } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { createProxyHandler } from 'frontoffice/server'
import { connect } from '../models/connect.ts'
import type { Connection } from '../models/providers.ts'

const LOOPBACK_ADDRESS = /^(::1$|(::ffff:)?127\.)/
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/

/** The dev server has no sign-in, so only its own page, open on this machine, may spend the keys. */
export const isOwnPage = (address: string | undefined, headers: Headers): boolean =>
  LOOPBACK_ADDRESS.test(address ?? '') &&
  LOOPBACK_HOST.test(headers.get('host') ?? '') &&
  headers.get('sec-fetch-site') === 'same-origin'

export function createListener(connection: Connection): RequestListener {
  const addresses = new WeakMap<Request, string | undefined>()
  const handler = createProxyHandler({
    adapter: connect(connection),
    authorize: (request) => (isOwnPage(addresses.get(request), request.headers) ? 'developer' : undefined),
  })
  return getRequestListener(
    (request, bindings) => {
      addresses.set(request, (bindings as HttpBindings).incoming.socket.remoteAddress)
      return handler(request)
    },
    { overrideGlobalObjects: false },
  )
}
