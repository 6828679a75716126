export { type LocalModel, localModel } from './adapters/local/local-model.ts'
export { DEFAULT_LOCAL_MODEL, type LocalModelOptions } from './adapters/local/options.ts'
export type { LocalModelState } from './adapters/local/state.ts'
