import { messageOf } from '../error.ts'
import { factsOf, publicStateOf, updateSchemaOf } from '../form/describe.ts'
import type { Entries } from '../form/entries.ts'
import { applyModelUpdate, preview } from '../form/model-update.ts'
import { redact } from '../form/redact.ts'
import { listIssues } from '../form/validation.ts'
import type { Agent, AgentTool } from '../loop/agent.ts'
import { offerTools } from '../loop/offer-tools.ts'
import { reviseReply } from '../loop/revise-reply.ts'
import type { AppContext, ToolContext } from '../loop/tool.ts'
import { today } from '../model/briefing.ts'
import { callsOf, isOpen } from '../model/message.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { Skill } from './contract.ts'
import { systemPromptOf } from './prompt.ts'
import { type BotForm, type BotParts, OWN, type Repertoire } from './repertoire.ts'

interface BuiltIn extends Pick<AgentTool, 'description' | 'builtIn' | 'run'> {
  name: string
  /** Walks the whole form, so it is called once for a request and not at each look-up of a tool. */
  describeParameters(): PlainRecord
}

const say = (description: string): PlainRecord => ({ type: 'string', description })

/** Small models often leave out the `values` wrapper. */
const valuesOf = ({ say, ...rest }: PlainRecord): unknown => ('values' in rest ? rest.values : rest)

/** A bot as the loop sees it: a prompt, facts, the app's tools, and the two built-in ones. */
export function createBotAgent({ store, settings, bot, emit }: BotParts, repertoire: Repertoire): Agent {
  const { find, active, formOf, targetOf, jobOf } = repertoire
  /** The form as it was when the last request left, and whether its response has met the person in a field. */
  let asked: { form: BotForm; seen: Entries; hasClashed?: boolean } | undefined

  store.subscribe(({ streaming, messages }, before) => {
    if (!asked || (streaming === before.streaming && messages === before.messages)) return
    const updates = callsOf(streaming ?? messages.at(-1)).filter((call) => call.builtIn === 'first' && isOpen(call))
    if (asked.form.rules()?.root)
      preview(
        asked.form,
        updates.map(({ input }) => valuesOf(input)),
        asked.seen,
      )
  })

  async function updateState(form: BotForm, input: PlainRecord, signal: AbortSignal): Promise<string> {
    const replyId = store.getState().messages.at(-1)?.id as string
    const update = await applyModelUpdate(form, valuesOf(input), asked?.seen ?? {}, signal)
    const { saved, suggested, refused, overwritten } = update
    reviseReply(store, replyId, ({ trace }) => ({
      trace: { ...trace, overwritten: { ...overwritten, ...trace?.overwritten } },
    }))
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
        description: 'Fills in the form. Send only the fields that are new or corrected; null clears one.',
        describeParameters: () => ({
          type: 'object',
          properties: { values: updateSchemaOf(root), say: say('Your reply to the person, with your next question.') },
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

  return {
    settings,
    emit: emit as Agent['emit'],
    brief() {
      const skill = active()
      const form = targetOf(skill)
      const root = form.rules()?.root
      const { youAre, tools } = settings()
      const model = skill && (store.getState().models[skill.name] ?? skill.model)
      asked = { form, seen: form.record().entries }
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
