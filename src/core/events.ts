export type Subscribe<Events> = <Name extends keyof Events>(
  event: Name,
  listener: (payload: Events[Name]) => void,
) => () => void

export type Emit<Events> = <Name extends keyof Events>(event: Name, payload: Events[Name]) => void

/** An app's listener that throws is its own fault, and must not fail the turn that it was told of. */
export function notify<Payload>(listener: ((payload: Payload) => unknown) | undefined, payload: Payload): void {
  ;(async () => listener?.(payload))().catch(console.error)
}

export function createEvents<Events>(): { on: Subscribe<Events>; emit: Emit<Events> } {
  const subscriptions = new Set<[keyof Events, (payload: never) => void]>()
  return {
    on(...subscription) {
      subscriptions.add(subscription)
      return () => void subscriptions.delete(subscription)
    },
    emit(event, payload) {
      for (const [name, listener] of [...subscriptions]) if (name === event) notify(listener, payload as never)
    },
  }
}
