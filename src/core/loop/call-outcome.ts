import { AgentError, messageOf } from '../error.ts'
import type { ImageInput } from '../files/image.ts'
import { prepareImage } from '../files/prepare-image.ts'
import type { StoredCall } from '../model/transcript.ts'
import { isRecord, toJson } from '../plain-data.ts'
import { UnknownOutcomeError } from './unknown-outcome-error.ts'

export type Outcome = Pick<StoredCall, 'status' | 'result' | 'resultType' | 'images' | 'errorCode'>

function toResult(returned: unknown): Outcome {
  const isText = typeof returned === 'string'
  const result: string | undefined = isText ? returned : toJson(returned)
  // Providers refuse an empty result.
  if (!result?.trim()) return { status: 'done', result: 'Done.', resultType: 'none' }
  return { status: 'done', result, resultType: isText ? 'text' : 'json' }
}

async function toOutcome(returned: unknown): Promise<Outcome> {
  if (!isRecord(returned) || !returned.imageBase64) return toResult(returned)
  const { imageBase64, imageDescription, ...rest } = returned
  const outcome = toResult(Object.keys(rest).length ? rest : undefined)
  try {
    return { ...outcome, images: [await prepareImage({ imageBase64, imageDescription } as ImageInput)] }
  } catch (thrown) {
    const result = `${outcome.result}\nIts image could not be read: ${messageOf(thrown)}`
    return { status: 'done', result, resultType: 'none' }
  }
}

/** Never fails: a tool that returned has had its effect, and reporting a failure would invite the model to repeat it. */
export const outcomeOfReturn = (returned: unknown): Promise<Outcome> =>
  toOutcome(returned).catch((thrown) => ({
    status: 'done',
    result: `Done, but its result could not be read: ${messageOf(thrown)}`,
    resultType: 'none',
  }))

export const outcomeOfThrow = (thrown: unknown): Outcome => ({
  status: thrown instanceof UnknownOutcomeError ? 'unknown' : 'failed',
  result: messageOf(thrown).trim() || 'Failed.',
  ...(thrown instanceof AgentError && { errorCode: thrown.code }),
})

export const redactOutcome = (outcome: Outcome, redact: (text: string, isError?: boolean) => string): Outcome => ({
  ...outcome,
  result: redact(outcome.result ?? '', outcome.status === 'failed'),
  ...(outcome.images && {
    images: outcome.images.map((image) =>
      image.description ? { ...image, description: redact(image.description) } : image,
    ),
  }),
})
