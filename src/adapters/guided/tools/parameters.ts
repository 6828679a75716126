import type { ModelTool } from '../../../core/model/adapter.ts'
import type { PlainRecord } from '../../../core/plain-data.ts'

export const propertiesOf = ({ parameters }: ModelTool): Record<string, PlainRecord> => Object(parameters.properties)

export const requiredOf = ({ parameters }: ModelTool): string[] => [parameters.required ?? []].flat() as string[]
