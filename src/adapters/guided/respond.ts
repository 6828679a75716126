import { AgentError } from '../../core/error.ts'
import { createId } from '../../core/id.ts'
import type { Adapter, ModelEvent, ModelMessage, ModelRequest } from '../../core/model/adapter.ts'
import type { ModelField, ModelForm } from '../../core/model/model-form.ts'
import { loadSpokenReaders } from '../../core/reading/readers.ts'
import { jobWordsOf, topicOf } from './form/field-cues.ts'
import { formMove } from './form/form-move.ts'
import { createModel, type Model, type Step } from './model.ts'
import type { GuidedOptions } from './options.ts'
import { PHRASES } from './phrases.ts'
import { MAX_MESSAGE_CHARS } from './text/mentions.ts'
import { toolMove } from './tools/tool-move.ts'
import { isAppCall, type Move, readTurn } from './turn.ts'

const MAX_FIELDS = 2000

function withoutImages(message: ModelMessage): ModelMessage {
  if (message.role === 'assistant' || !message.images?.length) return message
  const { images, ...rest } = message
  return rest
}

/** One field for each path. Of namesakes in a union's variants, that is the chosen variant's, or else the first. */
function fieldsToFill({ fields }: ModelForm): ModelField[] {
  const values = new Map(fields.map(({ path, value }) => [path, value]))
  const byPath = new Map<string, ModelField>()
  for (const field of fields.filter(({ isPrivate, isComposed }) => !isPrivate && !isComposed)) {
    const { path, when } = field
    if (!byPath.has(path) || when?.values.includes(values.get(when.path))) byPath.set(path, field)
  }
  return [...byPath.values()]
}

async function* nextMove(
  model: Model,
  given: ModelRequest,
  { phrases, canSeeImages = true }: GuidedOptions,
): Step<Move> {
  const request = canSeeImages ? given : { ...given, messages: given.messages.map(withoutImages) }
  const { form } = request
  const turn = readTurn(request.messages)
  const readers = await loadSpokenReaders(form?.locale)
  if (!form) return yield* toolMove(model, request, turn, readers)

  if (form.fields.length > MAX_FIELDS)
    throw new AgentError('too-large', `A guided form can have ${MAX_FIELDS} fields at most.`)
  const fields = fieldsToFill(form)
  const topic = topicOf(form.instructions)
  const context = {
    model,
    form,
    turn,
    readers,
    fields,
    phrases: { ...PHRASES, ...phrases },
    topic,
    jobWords: jobWordsOf(topic, form.fields),
    offered: turn.earlierCalls.findLast(isAppCall)?.result.slice(0, MAX_MESSAGE_CHARS) ?? '',
    isBlind: !canSeeImages && readTurn(given.messages).images.length > 0,
  }
  return yield* formMove(context, request)
}

/** One response, as ordinary events. The loop runs its call, if it has one, and asks again. */
export async function* respond(
  adapter: Adapter,
  request: ModelRequest,
  signal: AbortSignal,
  options: GuidedOptions,
): AsyncGenerator<ModelEvent> {
  const model = createModel(adapter, request.model, signal)
  const move = yield* nextMove(model, request, options)
  signal.throwIfAborted()
  if ('call' in move) yield { type: 'tool-call', id: createId(), name: move.call, json: JSON.stringify(move.input) }
  if ('reply' in move) yield { type: 'text', text: move.reply }
  yield {
    type: 'finish',
    reason: 'call' in move ? 'tool-calls' : 'spoken' in move ? move.spoken : 'stop',
    usage: model.usage(),
  }
}
