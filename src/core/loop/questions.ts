import type { Turn } from './agent.ts'
import type { Decision } from './conversation-state.ts'

/** Lets the calls of one reply wait for the person, whose decisions may come from any tab. */
export interface Questions {
  /** Call this once the store shows the call as waiting. It never resolves if the turn ends first. */
  ask(callId: string): Promise<Decision>
  forget(callId: string): void
  close(): void
}

export function keepQuestions({ store, signal }: Turn): Questions {
  const { questions } = store
  let unsubscribe: (() => void) | undefined

  /** One subscription serves all calls. With one each, every change of the store would wake every call. */
  function followDecisions(): () => void {
    // The questions must be gone before `endTurn` is applied, or the calls that keep waiting would count as decided.
    signal.addEventListener('abort', close)
    return store.subscribe(({ decisions }, before) => {
      if (decisions !== before.decisions) for (const callId of Object.keys(decisions)) deliver(callId)
    })
  }

  function deliver(callId: string): void {
    const { decisions } = store.getState()
    if (Object.hasOwn(decisions, callId)) questions.get(callId)?.resolve(decisions[callId] as Decision)
  }

  function close(): void {
    if (!unsubscribe) return
    unsubscribe()
    unsubscribe = undefined
    signal.removeEventListener('abort', close)
    questions.clear()
  }

  return {
    ask: (callId) =>
      new Promise((resolve) => {
        unsubscribe ??= followDecisions()
        questions.set(callId, { resolve })
        deliver(callId)
      }),
    forget(callId) {
      // After the turn has ended, the id may be that of a later turn's question.
      if (!signal.aborted) questions.delete(callId)
    },
    close,
  }
}
