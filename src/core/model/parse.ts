import type { Schema } from './schema.ts'

/** Resolves to the parsed value, or throws an error that lists every issue by its path. */
export async function parse<Output>(schema: Schema<unknown, Output>, value: unknown): Promise<Output> {
  const result = await schema['~standard'].validate(value)
  if (!result.issues) return result.value
  throw new Error(result.issues.map(({ path, message }) => `${path?.join('.') || 'input'}: ${message}`).join('; '))
}
