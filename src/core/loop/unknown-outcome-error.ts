import { AgentError } from '../error.ts'

/** Thrown by a tool that has lost track of work done elsewhere. A repeat of its call then waits for approval. */
export class UnknownOutcomeError extends AgentError {
  constructor(cause: unknown) {
    super('interrupted', 'The call was interrupted while it ran. It may or may not have taken effect.', { cause })
  }
}
