import { fork } from 'node:child_process'
import { once } from 'node:events'

/** In a child: listens on loopback, and answers the parent's questions about its CPU time and memory. */
export function serve(server) {
  let open = 0
  let mostOpen = 0
  server.on('request', (_, response) => {
    mostOpen = Math.max(mostOpen, ++open)
    response.once('close', () => open--)
  })
  server.keepAliveTimeout = 60_000
  server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, () => process.send(server.address().port))
  process.on('disconnect', () => process.exit())
  process.on('message', (question) => {
    if (question === 'memory') globalThis.gc()
    const { user, system } = process.cpuUsage()
    process.send({ cpuMs: (user + system) / 1000, mostOpen, ...process.memoryUsage() })
    mostOpen = 0
  })
}

/** In the parent: starts such a child. */
export async function start(file, ...args) {
  const execArgv = ['--expose-gc', ...process.execArgv]
  const child = fork(new URL(file, import.meta.url), args, { execArgv })
  const [port] = await once(child, 'message')
  return {
    url: `http://127.0.0.1:${port}`,
    async ask(question) {
      child.send(question)
      return (await once(child, 'message'))[0]
    },
    stop: () => child.disconnect(),
  }
}
