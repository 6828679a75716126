import { BUILT_IN_TOOLS } from '../core/bot/options.ts'
import { AgentError, messageOf } from '../core/error.ts'
import type { Tool, ToolContext } from '../core/loop/tool.ts'
import { UnknownOutcomeError } from '../core/loop/unknown-outcome-error.ts'
import { RESULT_TOOL } from '../core/office/options.ts'
import { assertOption, checkOptions } from '../core/options.ts'
import type { PlainRecord } from '../core/plain-data.ts'
import { callTool, checkClient, listTools, type McpClient, type McpToolInfo } from './client.ts'
import { distinctNames } from './names.ts'
import { toParameters } from './parameters.ts'
import { type CallResult, toToolOutput } from './result.ts'

export interface McpToolsOptions {
  /** Chooses the tools to offer. Default: all. */
  filter?: (tool: McpToolInfo) => boolean
  /** Whether a tool asks first. Default, and where the function returns `undefined`: unless it is marked read-only. */
  needsApproval?: boolean | ((tool: McpToolInfo) => boolean | undefined)
  /** Goes before each name, such as `crm_`, to keep the tools of two servers apart. Default: none. */
  prefix?: string
  /** Milliseconds without a result or progress after which a call fails. Default: the SDK's 60,000. */
  timeoutMs?: number
}

export type McpTool = Tool<PlainRecord, Pick<ToolContext, 'signal'>, never, Promise<unknown>>

const INVALID_PARAMS = -32602

/** A timeout and a closed connection, as each version of the SDK names them. */
const NO_ANSWER_CODES: unknown[] = [-32001, -32000, 'REQUEST_TIMEOUT', 'CONNECTION_CLOSED']

const RESERVED_NAMES = [...BUILT_IN_TOOLS, RESULT_TOOL, '__proto__']

function cleanName(name: string): string {
  const cleaned = name.replace(/[^\w-]/g, '_')
  return /^[a-z_]/i.test(cleaned) && !RESERVED_NAMES.includes(cleaned) ? cleaned : `mcp_${cleaned}`
}

function descriptionOf({ name, title, description, annotations }: McpToolInfo): string {
  return (
    [description, title, annotations?.title, name].find((text) => typeof text === 'string' && text.trim()) ?? 'A tool'
  )
}

/** A complaint about the arguments is for the model to correct. Any other error may hold the server's details. */
function toToolError(thrown: unknown, readOnly: boolean): unknown {
  const code = (thrown as { code?: unknown } | undefined)?.code
  if (code === INVALID_PARAMS) return new AgentError('tool-failed', messageOf(thrown), { cause: thrown })
  // `fetch` throws a TypeError when its connection breaks. Told of a plain failure, the model would just call again.
  const gotNoAnswer = NO_ANSWER_CODES.includes(code) || thrown instanceof TypeError
  return gotNoAnswer && !readOnly ? new UnknownOutcomeError(thrown) : thrown
}

function toTool(client: McpClient, info: McpToolInfo, { needsApproval, timeoutMs }: McpToolsOptions): McpTool {
  const { schema, toArguments } = toParameters(info.inputSchema)
  const readOnly = info.annotations?.readOnlyHint === true
  const override = typeof needsApproval === 'function' ? needsApproval(info) : needsApproval
  return {
    description: descriptionOf(info),
    parameters: schema,
    readOnly,
    needsApproval: Boolean(override ?? !readOnly),
    meta: { mcp: info },
    async run(input, { signal }) {
      const calling = callTool(client, info, toArguments(input), { signal, timeout: timeoutMs })
      const result = await calling.catch((thrown) => Promise.reject(toToolError(thrown, readOnly)))
      return toToolOutput(result as CallResult)
    },
  }
}

/** Lists an MCP server's tools once, as ordinary tools that call it through `client`. */
export async function mcpTools(client: McpClient, options: McpToolsOptions = {}): Promise<Record<string, McpTool>> {
  checkOptions('mcpTools', options, { filter: 'function', needsApproval: 'any', prefix: 'text', timeoutMs: 'timeout' })
  const { filter = () => true, needsApproval = false, prefix = '', timeoutMs } = options
  const isApprovalValid = typeof needsApproval === 'boolean' || typeof needsApproval === 'function'
  assertOption(isApprovalValid, 'mcpTools', '"needsApproval" must be true, false or a function.')
  checkClient(client)

  // A tool that runs only as a task refuses an ordinary call.
  const listed = (await listTools(client, timeoutMs)).filter((tool) => tool.execution?.taskSupport !== 'required')
  const names = distinctNames(
    listed.map(({ name }) => prefix + name),
    cleanName,
  )
  const offered = listed.filter((tool) => filter(tool))
  return Object.fromEntries(offered.map((tool) => [names.get(prefix + tool.name), toTool(client, tool, options)]))
}
