import { AgentError } from '../../core/error.ts'
import { toModelTools } from '../../core/loop/to-model-tools.ts'
import type { Tools } from '../../core/loop/tool.ts'
import { memoize } from '../../core/memoize.ts'
import type { ModelRequest, ModelTool } from '../../core/model/adapter.ts'
import type { ModelField, ModelForm } from '../../core/model/model-form.ts'
import type { RequestOrigin } from '../../core/model/server-tools.ts'
import { RESULT_TOOL } from '../../core/office/options.ts'
import { isSame } from '../../core/plain-data.ts'
import { HttpError } from '../errors.ts'
import { COMPUTED_KEYWORDS, schemaTextWithout } from '../tools/shape.ts'
import {
  type AgentSetups,
  agentSetupsOf,
  botSetupsOf,
  type PinnedBot,
  type PinnedOffice,
  type Setup,
} from './setups.ts'

export interface Pinned {
  toolNames: string[]
  /** Keeps the request's messages, and replaces all else that a model would read with the server's own. */
  pin(request: ModelRequest, origin: RequestOrigin | undefined, serverTools: Tools<never>): ModelRequest
}

/** A page can make names up, so only this many are reported. */
const MAX_REPORTED_TOOLS = 20

const outOfDate = (difference: string): HttpError =>
  new HttpError(
    409,
    'out-of-date',
    `This page and the server are different versions: ${difference}. Reload the page.`,
    { personMessage: 'This page is out of date. Reload it to carry on.' },
  )

const quoted = (name: string): string => JSON.stringify(name.slice(0, 100))

/** Wording may differ between the page and the server, whose words are the ones that are sent. */
const shapeOf = memoize(({ parameters }: ModelTool): string =>
  schemaTextWithout(['description', 'title', ...COMPUTED_KEYWORDS], parameters),
)

const hasSameShape = (own: ModelTool, given: ModelTool): boolean =>
  isSame(own.parameters, given.parameters) || shapeOf(own) === shapeOf(given)

const modelToolsOf = memoize(toModelTools)

function botSetupFor(setups: Map<string, Setup> | undefined, origin: RequestOrigin | undefined): Setup {
  if (!setups) throw outOfDate('the server has an office, and no bot')
  // A caller that is not the kit's loop names no skill, and gets the first.
  const setup = origin ? setups.get(origin.skill ?? '') : [...setups.values()][0]
  if (!setup) throw outOfDate(`the server has no skill ${quoted(origin?.skill ?? '')}`)
  return setup
}

function agentSetupFor(
  agents: AgentSetups[],
  { type, name }: Required<RequestOrigin>['agent'],
  { tools }: ModelRequest,
): Setup {
  const agent = agents.find((known) => known.type === type && known.name === name)
  if (!agent) throw outOfDate(`the server has no ${type} ${quoted(name)}`)
  if (!tools.some((tool) => tool.name === RESULT_TOOL)) return agent.plain
  if (!agent.withResult) throw outOfDate('the server’s office has no "resultSchema"')
  return agent.withResult
}

/** Only the form's values and errors come from the page. */
function pinForm(own: ModelForm | undefined, given: ModelForm | undefined): ModelForm | undefined {
  if (!own && !given) return undefined
  const pathsOf = (form: ModelForm): string => JSON.stringify(form.fields.map(({ path }) => path))
  if (!own || !given || pathsOf(own) !== pathsOf(given) || !own.review !== !given.review)
    throw outOfDate('the form has changed')
  const fields = own.fields.map((field, index): ModelField => {
    const { value, suggestion, isMissing, problem, refusal, labelled, unmatched, matches, when, cells } = given.fields[
      index
    ] as ModelField
    return {
      ...field,
      ...{ value, suggestion, isMissing, problem, refusal, labelled, unmatched, matches, when },
      cells: field.cells?.map((cell, at) => ({ ...cell, labelled: cells?.[at]?.labelled })),
    }
  })
  return { ...given, instructions: own.instructions, reviewMessage: own.reviewMessage, fields }
}

export function createPinned(
  { bot, office }: { bot?: PinnedBot; office?: PinnedOffice },
  report: (error: AgentError) => void,
): Pinned | undefined {
  if (bot === undefined && office === undefined) return undefined
  const skills = bot === undefined ? undefined : botSetupsOf(bot)
  const agents = office === undefined ? [] : agentSetupsOf(office)
  const reported = new Set<string>()

  function reportUnknown(name: string): void {
    if (reported.has(name) || reported.size === MAX_REPORTED_TOOLS) return
    reported.add(name)
    const message = `A page offered the tool ${quoted(name)}. It was left out, since the server’s bot or office lacks it.`
    report(new AgentError('out-of-date', message))
  }

  /** A page's tools come and go with its screens, so the model gets those that both sides have. */
  function sharedTools(known: ModelTool[], request: ModelRequest): ModelTool[] {
    const offered = new Map(request.tools.map((tool) => [tool.name, tool]))
    const shared = known.filter(({ name }) => offered.has(name))
    for (const tool of shared) {
      const { name } = tool
      if (!hasSameShape(tool, offered.get(name) as ModelTool))
        throw outOfDate(name === 'update_state' ? 'the form has changed' : `the tool ${quoted(name)} has changed`)
      offered.delete(name)
    }
    for (const name of offered.keys()) reportUnknown(name.slice(0, 100))
    return shared
  }

  return {
    toolNames: [...(skills?.values() ?? []), ...agents.map(({ plain }) => plain)].flatMap(({ tools }) =>
      tools.map(({ name }) => name),
    ),
    pin(request, origin, serverTools) {
      const setup = origin?.agent ? agentSetupFor(agents, origin.agent, request) : botSetupFor(skills, origin)
      const { system, tools, form, isTask, restricted = [] } = setup
      const { messages, model = setup.model } = request
      if (!origin) return { system, tools, messages, model, form }
      const known = [...tools, ...modelToolsOf(serverTools).filter(({ name }) => !restricted.includes(name))]
      return { system, messages, model, isTask, form: pinForm(form, request.form), tools: sharedTools(known, request) }
    },
  }
}
