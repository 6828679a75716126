import { useSyncExternalStore } from 'react'

/** The module, `null` if it could not be fetched, or `undefined` until that is known. */
type Loaded<Module> = Module | null | undefined

/**
 * Makes a hook that fetches a module when it is first needed, and after a failure tries again for each new user.
 * `React.lazy` would throw on a failure, hold the content back for up to 300 ms, and fail in `renderToString`.
 */
export function onDemand<Module>(load: () => Promise<Module>): () => Loaded<Module> {
  let loaded: Loaded<Module>
  let pending: Promise<unknown> | undefined

  const subscribe = (notify: () => void): (() => void) => {
    if (!loaded) {
      pending ??= load().then(
        (module) => {
          loaded = module
        },
        () => {
          loaded = null
          pending = undefined
        },
      )
      pending.then(notify)
    }
    return () => {}
  }
  const read = (): Loaded<Module> => loaded
  const readOnServer = (): undefined => undefined

  return () => useSyncExternalStore(subscribe, read, readOnServer)
}
