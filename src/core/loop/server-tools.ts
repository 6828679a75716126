import { sleep } from '../abortable.ts'
import { backOffMs } from '../back-off.ts'
import { AgentError, type AgentErrorCode } from '../error.ts'
import { memoize } from '../memoize.ts'
import type { ModelTool } from '../model/adapter.ts'
import type { Schema } from '../model/schema.ts'
import type {
  RequestOrigin,
  ServerToolCall,
  ServerToolInfo,
  ServerToolList,
  ToolAnswer,
  ToolRequest,
} from '../model/server-tools.ts'
import { callsOf, isOpen } from '../model/transcript.ts'
import { assertOption } from '../options.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { Agent, AgentTool, AgentToolContext } from './agent.ts'
import { toModelTools } from './to-model-tools.ts'
import { UnknownOutcomeError } from './unknown-outcome-error.ts'

/** After these failures, the server may or may not have got the call. */
const LOST_CODES: AgentErrorCode[] = ['network', 'stalled', 'incomplete-stream']
const MAX_RESENDS = 3

type Send = (request: ToolRequest, signal: AbortSignal) => Promise<ToolAnswer>

/** The server runs each key once, so a call whose answer was lost can be sent again to fetch its outcome. */
async function runOnServer(
  send: Send,
  origin: RequestOrigin,
  call: ServerToolCall,
  signal: AbortSignal,
): Promise<unknown> {
  for (let resends = 0; ; resends++) {
    try {
      const { json } = await send({ method: 'run', origin, call, isResent: resends > 0 }, signal)
      return json === undefined ? undefined : JSON.parse(json)
    } catch (cause) {
      const { code } = cause as AgentError
      const isLost = LOST_CODES.includes(code)
      if (signal.aborted || code === 'tool-failed' || !(isLost || resends || code === 'interrupted')) throw cause
      if (!isLost || resends === MAX_RESENDS) throw new UnknownOutcomeError(cause)
    }
    await sleep(backOffMs(resends) / 2, signal)
  }
}

/** The page mends near misses by the JSON Schema, and leaves checking to the server, which has the real schema. */
const uncheckedSchemaOf = (parameters: PlainRecord): Schema => ({
  '~standard': { validate: (value) => ({ value }), jsonSchema: { input: () => parameters } },
})

function toTool(info: ServerToolInfo, send: Send, origin: () => RequestOrigin): AgentTool {
  const { name, description, parameters, readOnly, resumable, mayNeedApproval } = info
  const callOf = (
    input: PlainRecord,
    { key, callId, replyId, isApproved, isRepeat }: AgentToolContext,
  ): ServerToolCall => ({ name, input, key, callId, replyId, isApproved, isRepeat })
  const needsApproval = async (input: PlainRecord, context: AgentToolContext): Promise<boolean> =>
    !!(await send({ method: 'check', origin: origin(), call: callOf(input, context) }, context.signal)).needsApproval
  return {
    description,
    readOnly,
    resumable,
    isOnServer: true,
    parameters: uncheckedSchemaOf(parameters),
    needsApproval: mayNeedApproval && needsApproval,
    run: (input, context: AgentToolContext) => runOnServer(send, origin(), callOf(input, context), context.signal),
  }
}

export interface ServerToolsOptions {
  origin(): Pick<RequestOrigin, 'conversationId' | 'agent'>
  /** Holds what the server has said of its tools. Agents that share it ask only once. */
  known: { list?: ServerToolList }
  /** The server's tools that this agent must not have. */
  restricted?: readonly string[]
}

/** Adds the tools that run behind an agent's adapter. A server that has none is never asked about them. */
export function withServerTools(
  agent: Agent,
  { origin: ownOrigin, known, restricted = [] }: ServerToolsOptions,
): Agent {
  const origin = (): RequestOrigin => ({ ...ownOrigin(), toolsVersion: known.list?.version ?? '' })
  const send: Send = (request, signal) => {
    const { adapter } = agent.settings()
    assertOption(
      adapter.serverTools,
      'The adapter',
      'it wraps proxyAdapter without its "serverTools". Write { ...inner, stream }.',
    )
    return adapter.serverTools(request, { signal })
  }
  const convert = memoize(
    ({ tools: infos }: ServerToolList): { tools: Record<string, AgentTool>; forModel: ModelTool[] } => {
      const allowed = infos.filter(({ name }) => !restricted.includes(name))
      const tools = Object.fromEntries(allowed.map((info) => [info.name, toTool(info, send, origin)]))
      return { tools, forModel: toModelTools(tools) }
    },
  )
  const converted = (): ReturnType<typeof convert> | undefined =>
    known.list?.tools.length ? convert(known.list) : undefined

  return {
    ...agent,
    toolsFor: (skill) => (converted() ? { ...agent.toolsFor(skill), ...converted()?.tools } : agent.toolsFor(skill)),
    requestSetup() {
      const setup = agent.requestSetup()
      const { tools, forModel } = converted() ?? {}
      if (!tools || !forModel) return setup
      const twin = setup.tools.find(({ name }) => Object.hasOwn(tools, name))
      assertOption(!twin, `Tool "${twin?.name}"`, 'the page and the server both have it. Remove or rename one.')
      return { ...setup, tools: [...setup.tools, ...forModel] }
    },
    server: {
      origin,
      setTools(list) {
        known.list = list
      },
      async prepare({ store, signal }) {
        // After a reload, a turn may begin with a call that was waiting for approval, before any request.
        const hasOpenCall = callsOf(store.getState().messages.at(-1)).some((call) => call.isOnServer && isOpen(call))
        if (hasOpenCall || restricted.length)
          known.list ??= (await send({ method: 'list', origin: origin() }, signal)).list
        const unknown = restricted.find((name) => !known.list?.tools.some((tool) => tool.name === name))
        if (unknown)
          throw new AgentError(
            'invalid-setup',
            `"restrictedTools" names "${unknown}", which neither the agent nor the server has.`,
          )
      },
    },
  }
}
