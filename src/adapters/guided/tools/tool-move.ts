import type { ModelRequest, ModelTool } from '../../../core/model/adapter.ts'
import { canonical, type PlainRecord } from '../../../core/plain-data.ts'
import type { Readers } from '../../../core/reading/reading.ts'
import type { Model, Step } from '../model.ts'
import { FAREWELL } from '../text/english.ts'
import { isAlike, keywordsIn } from '../text/words.ts'
import { FINISH, type GuidedTurn, type Move } from '../turn.ts'
import { writeArguments } from './arguments.ts'
import { chooseTool } from './choose.ts'
import { excerptOfRequest, promptOf } from './prompt.ts'

/** A small model that is left to itself calls one tool for ever, in other words each time. Only `readOnly` ones repeat. */
const MAX_HARMLESS_CALLS = 3

/** The tools worth choosing from. A small model would answer "hello" with one, and "cancel it" with `book`. */
function shortlist(tools: ModelTool[], { said, earlier, images, calls }: GuidedTurn): ModelTool[] {
  const finish = earlier.length + calls.length > 0 ? tools.filter(({ name }) => name === FINISH) : []
  const open = tools.filter(
    ({ name, readOnly }) =>
      name !== FINISH && calls.filter((call) => call.name === name).length < (readOnly ? MAX_HARMLESS_CALLS : 1),
  )
  if (calls.length || !said || images.length) return [...open, ...finish]
  const keywords = keywordsIn(said)
  // Later on, a bare "yes" may be the answer to an offer.
  if (!keywords.length && !earlier.length) return []
  const ownWordsOf = (tool: ModelTool): string[] =>
    keywordsIn(tool.name).filter(
      (word) => !open.some((other) => other !== tool && keywordsIn(other.name).includes(word)),
    )
  const named = open.filter((tool) =>
    ownWordsOf(tool).some((word) => keywords.some((keyword) => isAlike(word, keyword))),
  )
  return named.length ? open.filter((tool) => named.includes(tool) || tool.readOnly) : [...open, ...finish]
}

/** The next step of a turn with tools and no form: one choice, then that tool's arguments, or else the reply. */
export async function* toolMove(model: Model, request: ModelRequest, turn: GuidedTurn, readers: Readers): Step<Move> {
  const callsOf = (name: string): PlainRecord[] =>
    turn.calls.filter((call) => call.name === name).map(({ input }) => input)
  const tools = shortlist(request.tools, turn)
  // A small model never finds a job done, so the person's goodbye counts as well.
  const isLeaving = FAREWELL.test(turn.said) && keywordsIn(turn.said).length < 3
  const tool = isLeaving ? tools.find(({ name }) => name === FINISH) : yield* chooseTool(model, request, turn, tools)
  if (tool?.name === FINISH) {
    yield* model.speak(promptOf(request))
    return { call: FINISH, input: {} }
  }
  const input = tool && (yield* writeArguments(model, request, tool, readers))
  if (tool && input && !callsOf(tool.name).map(canonical).includes(canonical(input))) return { call: tool.name, input }
  const lacking =
    tool && !input ? `Ask for what ${tool.name} needs: ${[tool.parameters.required].flat().join(', ')}.` : undefined
  const reason = yield* model.speak(
    promptOf(
      request,
      lacking ??
        (turn.calls.length
          ? `Using the results above, reply in plain words to: ${excerptOfRequest(turn.said)}`
          : undefined),
    ),
  )
  return { spoken: reason === 'tool-calls' ? 'stop' : reason }
}
