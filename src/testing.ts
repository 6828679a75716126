export { type ContractCheck, memoryContract } from './testing/memory-contract.ts'
