import { parametersOf } from '../../core/loop/tool.ts'
import { memoize } from '../../core/memoize.ts'
import type { ServerToolInfo, ServerToolList } from '../../core/model/server-tools.ts'
import { fingerprint, type PlainRecord } from '../../core/plain-data.ts'
import { HttpError } from '../errors.ts'
import type { Call, Settings } from '../options.ts'
import { checkServerTools, type ServerToolSet } from './server-tool.ts'
import { COMPUTED_KEYWORDS, schemaTextWithout } from './shape.ts'

const NONE: ServerToolSet = {}

const stableTextOf = memoize((parameters: PlainRecord): string => schemaTextWithout(COMPUTED_KEYWORDS, parameters))

const listOf = memoize((tools: ServerToolSet): ServerToolList => {
  const described = Object.entries(tools).map(
    ([name, { description, parameters, readOnly, resumable, needsApproval }]): ServerToolInfo => ({
      name,
      description,
      parameters: parametersOf(name, parameters),
      readOnly,
      resumable,
      mayNeedApproval: !!needsApproval,
    }),
  )
  const stable = described.map((info) => ({ ...info, parameters: stableTextOf(info.parameters) }))
  return { version: described.length ? fingerprint(JSON.stringify(stable)) : '', tools: described }
})

const toolsFor = async ({ tools = NONE }: Settings, { user, request }: Call): Promise<ServerToolSet> =>
  typeof tools === 'function' ? tools(user, request) : tools

/** Tools that were given as an object have been checked with the other options. */
function checkChosen({ tools: option, pinned }: Settings, tools: ServerToolSet): void {
  if (typeof option === 'function') checkServerTools(tools, pinned?.toolNames ?? [])
}

/** The tools that this user may call. */
export async function offeredTools(
  settings: Settings,
  call: Call,
): Promise<{ tools: ServerToolSet; list: ServerToolList }> {
  const tools = await toolsFor(settings, call)
  checkChosen(settings, tools)
  return { tools, list: listOf(tools) }
}

/** One tool that this user may call. The others are left unread, since a reply may make many calls of many tools. */
export async function offeredTool(settings: Settings, call: Call, name: string): Promise<ServerToolSet[string]> {
  const tools = await toolsFor(settings, call)
  if (!Object.hasOwn(tools, name))
    throw new HttpError(403, 'tool-failed', `There is no tool ${JSON.stringify(name.slice(0, 100))}.`)
  const tool = tools[name] as ServerToolSet[string]
  checkChosen(settings, { [name]: tool })
  return tool
}
