import type { AgentError } from '../../core/error.ts'
import type { ModelProgress } from '../../core/model/adapter.ts'

// Kept apart from the loader, so that an app's compiler never reads wllama's types, which need Node's.
export interface LocalModelState {
  isReady: boolean
  /** While it is being downloaded or started. */
  progress?: ModelProgress
  /** Why the last try failed. */
  error?: AgentError
}
