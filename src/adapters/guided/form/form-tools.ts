import { memoize } from '../../../core/memoize.ts'
import type { ModelRequest, ModelTool } from '../../../core/model/adapter.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import { isRecord, isSame, type PlainRecord } from '../../../core/plain-data.ts'
import type { Step } from '../model.ts'
import { isNegated } from '../text/cues.ts'
import { LOOKING_UP } from '../text/english.ts'
import { isAlike, keywordsIn, stemOf, toUtterance, type Word, wordAt, wordsIn } from '../text/words.ts'
import { propertiesOf, requiredOf, writeArguments } from '../tools/arguments.ts'
import { chooseTool } from '../tools/choose.ts'
import type { Action } from '../turn.ts'
import type { FormContext } from './context.ts'
import { nextFields } from './reply.ts'

/** Returns `undefined` while the field for a required argument is empty. */
function argumentsFromForm({ form }: FormContext, tool: ModelTool): PlainRecord | undefined {
  const pairs = form.fields.filter(({ path, isPrivate }) => !isPrivate && isRecord(propertiesOf(tool)[path]))
  if (pairs.some(({ path, value }) => value === undefined && requiredOf(tool).includes(path))) return
  return Object.fromEntries(pairs.filter(({ value }) => value !== undefined).map(({ path, value }) => [path, value]))
}

const wishedWordsOf = memoize(({ turn, topic }: FormContext): Word[] => {
  const said = toUtterance(turn.said)
  return said.words.filter(({ text }, at) => !topic.has(stemOf(text)) && !isNegated(said, wordAt(at)))
})

function isMentioned(context: FormContext, tool: ModelTool): boolean {
  const wished = wishedWordsOf(context)
  const count = (text: string): number =>
    new Set(keywordsIn(text).filter((keyword) => wished.some((word) => isAlike(word.text, keyword)))).size
  const choices = Object.values(propertiesOf(tool)).flatMap((property) => property.enum ?? [])
  return count(`${tool.name} ${choices.join(' ')}`) > 0 || count(tool.description) > 1
}

const isNamedAfter = ({ name }: ModelTool, fields: ModelField[]): boolean =>
  fields.some(({ title }) => keywordsIn(title).some((word) => keywordsIn(name).some((part) => isAlike(part, word))))

/**
 * Whether a look-up tool would help with a field, as `availableTimes` does with the time. The tool runs when the user
 * mentions it. A `readOnly` tool also runs when its field is next, unless it has already run with these values.
 */
function isHelpful(context: FormContext, tool: ModelTool, known: PlainRecord): boolean {
  const { form, turn } = context
  if (!requiredOf(tool).every((key) => key in known)) return false
  const isLookUp = tool.readOnly || LOOKING_UP.test(wordsIn(tool.name)[0] ?? '')
  const missing = form.fields.filter(({ isMissing }) => isMissing)
  if (isLookUp && isMentioned(context, tool) && isNamedAfter(tool, missing)) return true
  const hasRun = turn.earlierCalls.some(({ name, input }) => name === tool.name && isSame(input, known))
  return !!tool.readOnly && !hasRun && isNamedAfter(tool, nextFields(context))
}

export async function* callFor(
  context: FormContext,
  request: ModelRequest,
  tools: ModelTool[],
): Step<Action | undefined> {
  const { model, turn, form, readers } = context
  const ready = tools.flatMap((tool) => {
    const known = argumentsFromForm(context, tool)
    return known && !turn.calls.some(({ name }) => name === tool.name) ? { tool, known } : []
  })
  const helpful = ready.find(({ tool, known }) => isHelpful(context, tool, known))
  if (helpful) return { call: helpful.tool.name, input: helpful.known }

  const mentioned = ready.map(({ tool }) => tool).filter((tool) => isMentioned(context, tool))
  const plain = { ...request, system: form.instructions }
  const tool = yield* chooseTool(model, plain, turn, mentioned)
  const known = ready.find((each) => each.tool === tool)?.known
  const input = tool && (yield* writeArguments(model, plain, tool, readers, known))
  return tool && input && { call: tool.name, input }
}
