import type { ModelTool } from '../model/adapter.ts'
import { parametersOf, type Tools } from './tool.ts'

export const offerTools = (tools: Tools<never>): ModelTool[] =>
  Object.entries(tools).map(([name, { description, parameters }]) => ({
    name,
    description,
    parameters: parametersOf(name, parameters),
  }))
