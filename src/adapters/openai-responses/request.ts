import type {
  ResponseCreateParamsStreaming,
  ResponseInputFile,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses'
import type { ModelImage, ModelMessage, ModelPdf, ModelRequest } from '../../core/model/adapter.ts'
import { breakpointFor } from '../provider/cache-breakpoint.ts'
import { acceptableId, dataUrlOf, orPlaceholder, resultTextOf, withoutRepeatedReplies } from '../provider/messages.ts'
import { type AssistantMessage, piecesOf } from '../provider/replay.ts'
import { BARE_ARRAY_ERROR, portableSchema, responseSchemaOf } from '../provider/schema.ts'
import type { Settings } from '../provider/spec.ts'

export const DROPPABLE: Record<string, RegExp> = {
  temperature: /temperature/i,
  // Summaries are refused to organisations that are not verified.
  summary: /reasoning.summar/i,
  reasoningEffort: /reasoning.effort/i,
  include: /"include|encrypted content is not supported/i,
  replay: /encrypted|reasoning' (item|was)|\brs_/i,
  'cache breakpoint': /prompt_cache_breakpoint/,
  'bare arrays': BARE_ARRAY_ERROR,
}

const idOf = (id: string): string => acceptableId(id, /^[\w-]{1,64}$/)

/** OpenAI goes by the name's extension. */
const pdfPart = ({ name, base64 }: ModelPdf): ResponseInputFile => ({
  type: 'input_file',
  filename: `${name.replace(/\.pdf$/i, '')}.pdf`,
  file_data: `data:application/pdf;base64,${base64}`,
})

function contentOf(
  text: string,
  images: ModelImage[] = [],
  pdfs: ModelPdf[] = [],
): string | (ResponseInputText | ResponseInputImage | ResponseInputFile)[] {
  if (!images.length && !pdfs.length) return orPlaceholder(text)
  const parts = images.map((image) => ({ type: 'input_image', image_url: dataUrlOf(image), detail: 'auto' }) as const)
  return text.trim() ? [...pdfs.map(pdfPart), { type: 'input_text', text }, ...parts] : [...pdfs.map(pdfPart), ...parts]
}

const assistant = (message: AssistantMessage, settings: Settings): ResponseInputItem[] =>
  piecesOf(message, settings).flatMap((piece): ResponseInputItem | [] => {
    if (piece.kind === 'signed') {
      const { id, summary, encrypted_content } = piece.fields as unknown as ResponseReasoningItem
      return { type: 'reasoning', id, summary, encrypted_content }
    }
    if (piece.kind === 'text') {
      const phase = piece.fields?.phase as 'commentary' | 'final_answer' | undefined
      return piece.text ? { role: 'assistant', content: piece.text, phase } : []
    }
    const { id, name, input } = piece.call
    return { type: 'function_call', call_id: idOf(id), name, arguments: JSON.stringify(input) }
  })

function itemsOf(message: ModelMessage, settings: Settings): ResponseInputItem[] {
  if (message.role === 'assistant') return assistant(message, settings)
  if (message.role === 'user') return [{ role: 'user', content: contentOf(message.text, message.images, message.pdfs) }]
  const output = contentOf(resultTextOf(message), message.images)
  return [{ type: 'function_call_output', call_id: idOf(message.callId), output }]
}

export function writeResponses(request: ModelRequest, settings: Settings): ResponseCreateParamsStreaming {
  const { model, reasoningEffort: effort, dropped } = settings
  const canReason = !/^(ft:)?(chat)?gpt-[34]/.test(model)
  const summary = canReason && effort !== 'none' && !dropped.has('summary') ? 'auto' : undefined
  const schema = responseSchemaOf(request.responseSchema, dropped)
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    name,
    description,
    parameters: portableSchema(parameters, dropped),
    // Without this, OpenAI may make optional fields required.
    strict: false,
  }))
  const input = withoutRepeatedReplies(request.messages).flatMap((message) => itemsOf(message, settings))
  // `instructions` cannot carry a breakpoint.
  const prompt_cache_breakpoint = request.system ? breakpointFor(settings) : undefined
  if (prompt_cache_breakpoint)
    input.unshift({
      role: 'developer',
      content: [{ type: 'input_text', text: request.system, prompt_cache_breakpoint }],
    })
  return {
    model,
    instructions: prompt_cache_breakpoint ? undefined : request.system || undefined,
    input,
    tools: tools.length ? tools : undefined,
    text: schema && { format: { type: 'json_schema', name: 'answer', schema, strict: false } },
    stream: true,
    store: false,
    include: canReason && !dropped.has('include') ? ['reasoning.encrypted_content'] : undefined,
    reasoning: effort || summary ? { effort, summary } : undefined,
    max_output_tokens: settings.maxTokens,
    temperature: settings.temperature,
  }
}
