import { AgentError, messageOf, toAgentError } from '../../core/error.ts'
import type { AppContext, Tool } from '../../core/loop/tool.ts'
import { UnknownOutcomeError } from '../../core/loop/unknown-outcome-error.ts'
import { describeIssues, toSchema } from '../../core/model/schema.ts'
import type { ServerToolCall } from '../../core/model/server-tools.ts'
import { fingerprint, stableJson, toJson } from '../../core/plain-data.ts'
import type { ToolEvent, ToolOutcome } from '../../core/proxy/protocol.ts'
import { toWireError } from '../errors.ts'
import { createEventStream, singleEventResponse } from '../event-stream.ts'
import { keepRunning } from '../keep-running.ts'
import type { Call, Settings } from '../options.ts'
import { validate } from '../schemas.ts'
import { runOnce, UNKNOWN } from './run-once.ts'
import { toolRequest } from './schemas.ts'
import type { ServerToolContext } from './server-tool.ts'
import { offeredTool, offeredTools } from './tool-list.ts'

type CallableTool = Tool<unknown, ServerToolContext, undefined>

/** Only an error that was made for the model leaves the server. Any other may name hosts, queries or keys. */
function toFailure({ report }: Settings, name: string, thrown: unknown): ToolOutcome {
  if (thrown instanceof UnknownOutcomeError) {
    report(
      new AgentError('interrupted', `The tool "${name}" got no answer: ${messageOf(thrown.cause)}`, { cause: thrown }),
    )
    return UNKNOWN
  }
  const isForModel = thrown instanceof AgentError && thrown.code === 'tool-failed'
  if (!isForModel)
    report(new AgentError('tool-failed', `The tool "${name}" threw: ${messageOf(thrown)}`, { cause: thrown }))
  return { type: 'error', code: 'tool-failed', message: isForModel ? thrown.message : 'The tool failed on the server.' }
}

async function parseInput({ parameters }: CallableTool, { input }: ServerToolCall): Promise<unknown> {
  if (!parameters) return {}
  const result = await toSchema(parameters)['~standard'].validate(input)
  // The issues describe the caller's own arguments, unlike an error that a refinement throws.
  if (result.issues) throw new AgentError('tool-failed', describeIssues(result.issues))
  return result.value
}

/** A tool that has returned has had its effect, so a result that cannot be sent is no failure. */
function toOutput({ report }: Settings, name: string, returned: unknown): ToolOutcome {
  try {
    return { type: 'output', json: toJson(returned) }
  } catch (cause) {
    report(new AgentError('tool-failed', `The result of "${name}" is not JSON: ${messageOf(cause)}`, { cause }))
    return { type: 'output', json: JSON.stringify('Done, but its result could not be sent.') }
  }
}

interface ToolJob {
  tool: CallableTool
  call: ServerToolCall
  context: ServerToolContext & { answer: undefined }
  isCheck: boolean
  isResent: boolean
}

async function perform(settings: Settings, { tool, call, context, isCheck, isResent }: ToolJob): Promise<ToolEvent> {
  const { name, key, replyId, callId, isApproved, isRepeat } = call
  const { signal, user } = context
  let input: unknown
  try {
    input = await parseInput(tool, call)
    const { needsApproval } = tool
    const isNeeded = !!(typeof needsApproval === 'function' ? await needsApproval(input, context) : needsApproval)
    if (isCheck) return { type: 'checked', needsApproval: isNeeded }
    if (isNeeded && !isApproved)
      throw new AgentError('tool-failed', 'Not run: it needs the person’s approval. Call it again.')
  } catch (thrown) {
    return toFailure(settings, name, thrown)
  }

  async function run(): Promise<ToolOutcome> {
    try {
      return toOutput(settings, name, await tool.run(input, context))
    } catch (thrown) {
      return signal.aborted ? UNKNOWN : toFailure(settings, name, thrown)
    }
  }
  if (tool.readOnly) return run()
  return runOnce(settings.runRecords, {
    // The page chooses the key, so a record is only ever shared by one user's calls with the same arguments.
    key: JSON.stringify([user, name, key, fingerprint(stableJson(call.input))]),
    // The person's yes to a repeat makes the same call a new attempt.
    attempt: JSON.stringify([replyId, callId, isRepeat]),
    mayRepeat: isRepeat || !!tool.resumable,
    report: settings.report,
    isResent,
    signal,
    run,
  })
}

/** Lists the server's tools, checks a call, or runs one. The answer is a stream, whose keep-alives let a tool take long. */
export async function answerTool(settings: Settings, given: Call): Promise<Response> {
  const { request, user, body, cors } = given
  const asked = validate(toolRequest, body)
  if (asked.method === 'list')
    return singleEventResponse({ type: 'tools', list: (await offeredTools(settings, given)).list }, cors)

  const { call } = asked
  const tool = (await offeredTool(settings, given, call.name)) as CallableTool
  const stream = createEventStream(request, cors, settings.keepAliveMs, () => {})
  const { signal } = stream
  const isResent = asked.method === 'run' && !!asked.isResent
  const context = {
    user,
    request,
    signal,
    key: call.key,
    callId: call.callId,
    state: {},
    context: { user } as unknown as AppContext,
    answer: undefined,
  }
  function fail(thrown: unknown): ToolEvent {
    const error = toAgentError(thrown, 'storage-unavailable')
    if (!signal.aborted) settings.report(error)
    // An earlier request may have run the tool, and without the records that cannot be told.
    return isResent ? UNKNOWN : toWireError(error)
  }
  async function answer(): Promise<void> {
    stream.send(
      await perform(settings, { tool, call, context, isCheck: asked.method === 'check', isResent }).catch(fail),
    )
    stream.end()
  }
  if (!signal.aborted) {
    const ended = keepRunning(settings)
    void answer().finally(ended)
  }
  return stream.response
}
