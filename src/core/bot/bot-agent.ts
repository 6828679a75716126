import { messageOf } from '../error.ts'
import { factsOf, publicStateOf } from '../form/describe.ts'
import type { Field } from '../form/field.ts'
import type { Issue } from '../form/issue.ts'
import { applyModelUpdate, type ModelInput, type ModelView, preview } from '../form/model-update.ts'
import { findPath } from '../form/names.ts'
import { redact } from '../form/redact.ts'
import { toModelForm } from '../form/to-model-form.ts'
import { updateSchemaOf } from '../form/update-schema.ts'
import { listIssues } from '../form/validation.ts'
import type { Agent, AgentTool } from '../loop/agent.ts'
import { offerTools } from '../loop/offer-tools.ts'
import { reviseReply } from '../loop/revise-reply.ts'
import type { AppContext, ToolContext } from '../loop/tool.ts'
import { today } from '../model/briefing.ts'
import { callsOf, isOpen } from '../model/message.ts'
import type { ModelForm } from '../model/model-form.ts'
import type { PlainRecord } from '../plain-data.ts'
import { unquote } from '../reading/json.ts'
import type { Skill } from './contract.ts'
import { instructionsOf, systemPromptOf } from './prompt.ts'
import { type BotForm, type BotParts, OWN, type Repertoire } from './repertoire.ts'

interface BuiltIn extends Pick<AgentTool, 'description' | 'builtIn' | 'run'> {
  name: string
  /** Walks the whole form, so it is called once for a request and not at each look-up of a tool. */
  describeParameters(): PlainRecord
}

const say = (description: string): PlainRecord => ({ type: 'string', description })

const pathsIn = (given: unknown): string[] =>
  [unquote(given)].flat().filter((path): path is string => typeof path === 'string' && !!path.trim())

/** Small models often leave out the `values` wrapper. */
function toModelInput(input: PlainRecord, root: Field): ModelInput {
  if ('values' in input) return { values: input.values, clear: pathsIn(input.clear), suggest: pathsIn(input.suggest) }
  const { say, ...rest } = input
  if (findPath(root, 'clear')) return { values: rest, clear: [], suggest: [] }
  const { clear, ...values } = rest
  return { values, clear: pathsIn(clear), suggest: [] }
}

/** A bot as the loop sees it: a prompt, facts, the app's tools, and the two built-in ones. */
export function createBotAgent({ store, settings, bot, emit }: BotParts, repertoire: Repertoire): Agent {
  const { find, active, formOf, targetOf, jobOf } = repertoire
  /** The form as it was when the last request left, and whether its response has met the person in a field. */
  let asked: (ModelView & { form: BotForm; hasClashed?: boolean }) | undefined
  /** What the latest update was refused, and the id of the reply that made it. */
  let lastRefused: { replyId: string; issues: Issue[] } | undefined

  function sources(): string[] {
    const { messages } = store.getState()
    const results = messages.flatMap(callsOf).flatMap(({ builtIn, result }) => (!builtIn && result) || [])
    return [...results, ...messages.flatMap(({ role, text }) => (role === 'user' ? text : []))]
  }

  store.subscribe(({ streaming, messages }, before) => {
    if (!asked || (streaming === before.streaming && messages === before.messages)) return
    const updates = callsOf(streaming ?? messages.at(-1)).filter((call) => call.builtIn === 'first' && isOpen(call))
    const root = asked.form.rules()?.root
    if (root)
      preview(
        asked.form,
        updates.map(({ input }) => toModelInput(input, root)),
        asked,
      )
  })

  async function updateState(form: BotForm, input: PlainRecord, signal: AbortSignal): Promise<string> {
    const replyId = store.getState().messages.at(-1)?.id as string
    const update = await applyModelUpdate(
      form,
      toModelInput(input, form.rules()?.root as Field),
      asked ?? { seen: {}, sources },
      signal,
    )
    const { saved, suggested, refused, overwritten } = update
    reviseReply(store, replyId, ({ trace }) => ({
      trace: { ...trace, overwritten: { ...overwritten, ...trace?.overwritten } },
    }))
    lastRefused = { replyId, issues: refused }
    if (asked && suggested.length) asked.hasClashed = true
    const report = [
      saved.length && `Saved: ${saved.join(', ')}.`,
      suggested.length &&
        `Not saved, since the person has just edited them; shown as suggestions: ${suggested.join(', ')}.`,
      refused.length &&
        `Refused:\n${redact(form, listIssues(refused))}\nCorrect these, or ask the person. They did not see your "say".`,
    ]
      .filter(Boolean)
      .join('\n')
    if (refused.length) throw new Error(report)
    return report || 'Nothing changed.'
  }

  async function finish(skill: Skill | undefined): Promise<string> {
    const form = targetOf(skill)
    if (asked?.hasClashed || form.rules()?.isBeingTyped())
      throw new Error('Not finished: the person is editing the form. Check with them first.')
    await jobOf(skill)
      .submit()
      .catch((cause) => {
        throw new Error(`Not finished. ${redact(form, messageOf(cause))}`, { cause })
      })
    return 'Finished.'
  }

  function builtInsOf(skill: Skill | undefined): BuiltIn[] {
    const form = targetOf(skill)
    const root = form.rules()?.root
    const builtIns: BuiltIn[] = []
    if (root)
      builtIns.push({
        name: 'update_state',
        description: 'Fills in the form. Send only the fields that are new or corrected. Null changes nothing.',
        describeParameters: () => ({
          type: 'object',
          properties: {
            values: updateSchemaOf(root),
            clear: {
              type: 'array',
              items: { type: 'string' },
              description: 'Dotted names of fields that the person wants emptied.',
            },
            say: say('Your reply to the person, with your next question.'),
          },
          // Without it the model must be asked a second time, though a call that lacks it is still taken.
          required: ['values', 'say'],
        }),
        builtIn: 'first',
        run: (input, { signal }: ToolContext) => updateState(form, input, signal),
      })
    if (root || skill)
      builtIns.push({
        name: 'finish',
        description: 'Ends the job, once it is done.',
        describeParameters: () => ({ type: 'object', properties: { say: say('Your closing words to the person.') } }),
        builtIn: 'last',
        run: () => finish(skill),
      })
    return builtIns
  }

  function describeForm(skill: Skill | undefined, root: Field): ModelForm {
    const { youAre, locale } = settings()
    const { messages } = store.getState()
    const lastTrace = messages.findLast((message) => message.role === 'assistant')?.trace
    const refused = lastRefused && lastRefused.replyId === messages.at(-1)?.id ? lastRefused.issues : []
    return {
      ...toModelForm(targetOf(skill), root, refused),
      instructions: instructionsOf(youAre, skill),
      locale,
      lastReply: messages.findLast(({ role, text }) => role === 'assistant' && text)?.text,
      isNew: !!lastTrace && lastTrace.skill !== skill?.name,
      isDone: jobOf(skill).record().isDone,
    }
  }

  return {
    settings,
    emit: emit as Agent['emit'],
    brief() {
      const skill = active()
      const form = targetOf(skill)
      const root = form.rules()?.root
      const { youAre, tools } = settings()
      const model = skill && (store.getState().models[skill.name] ?? skill.model)
      // A copy, since the model's own writes are kept by this object, and an emptied form has its first one back.
      asked = { form, seen: { ...form.record().entries }, sources }
      const unfilled = [...new Set([formOf(OWN), jobOf(skill)])].filter((other) => !root || other !== form)
      return {
        skill: skill?.name,
        system: systemPromptOf(youAre, skill, !!root),
        tools: [
          ...builtInsOf(skill).map(({ name, description, describeParameters }) => ({
            name,
            description,
            parameters: describeParameters(),
          })),
          ...offerTools({ ...tools, ...skill?.tools }),
        ],
        ...(model && { model }),
        form: root && describeForm(skill, root),
        facts: {
          Today: today(),
          'Known already': unfilled.map(publicStateOf).join(' ').trim(),
          ...(root && factsOf(form, root)),
          Finished: jobOf(skill).record().isDone ? 'yes, so call neither update_state nor finish again' : '',
        },
      }
    },
    toolsFor(name) {
      const skill = find(name)
      const builtIns = builtInsOf(skill).map(({ name, describeParameters, ...builtIn }) => [name, builtIn])
      return { ...Object.fromEntries(builtIns), ...settings().tools, ...skill?.tools }
    },
    contextFor: (name) => ({
      state: targetOf(find(name)).getState(),
      context: settings().context as AppContext,
      bot: bot(),
    }),
  }
}
