export { type ContractCheck, memoryContract } from './testing/memory-contract.ts'
export type { ProviderReply } from './testing/provider-streams.ts'
export { type FetchStep, type ProviderRequest, type ScriptedFetch, scriptedFetch } from './testing/scripted-fetch.ts'
