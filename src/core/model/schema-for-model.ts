import type { PlainRecord } from '../plain-data.ts'

/**
 * The limits that a server may enforce by grammar, which would turn "twelve guests" into a valid but wrong number, or
 * cut a text short. Models are told them in words, and the schema checks them afterwards.
 */
export const LIMITS: Record<string, (limit: number) => string> = {
  minimum: (limit) => `At least ${limit}`,
  exclusiveMinimum: (limit) => `More than ${limit}`,
  maximum: (limit) => `At most ${limit}`,
  exclusiveMaximum: (limit) => `Less than ${limit}`,
  minItems: (limit) => `At least ${limit} ${limit === 1 ? 'item' : 'items'}`,
  maxItems: (limit) => `At most ${limit} ${limit === 1 ? 'item' : 'items'}`,
  minLength: (limit) => (limit > 1 ? `At least ${limit} characters` : ''),
  maxLength: (limit) => `At most ${limit} characters`,
}

/** Leaves out the bounds of a safe integer, which zod gives every `z.int()`. */
export const limitsInWords = (schema: PlainRecord): string[] =>
  Object.entries(LIMITS)
    .filter(([keyword]) => Math.abs(schema[keyword] as number) < Number.MAX_SAFE_INTEGER)
    .map(([keyword, word]) => word(schema[keyword] as number))
    .filter(Boolean)

/** Lets a model that must write every key say that it was not given this one. */
export function orNull(schema: PlainRecord): PlainRecord {
  const { type, anyOf, enum: values } = schema
  if (Array.isArray(anyOf))
    return anyOf.some((part) => part.type === 'null') ? schema : { ...schema, anyOf: [...anyOf, { type: 'null' }] }
  if (!type || 'const' in schema || [type].flat().includes('null')) return schema
  return { ...schema, type: [type, 'null'].flat(), ...(Array.isArray(values) && { enum: [...values, null] }) }
}
