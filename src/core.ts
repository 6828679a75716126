export { AgentError, type AgentErrorCode } from './core/error.ts'
export type * from './core/memory/memory.ts'
export type * from './core/model/adapter.ts'
