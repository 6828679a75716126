import { Allow, parse } from 'partial-json'
import { messageOf } from '../error.ts'
import { loadSearching } from '../form/choices/searching.ts'
import { applyModelUpdate, RECORD_IS_GONE } from '../form/model/model-update.ts'
import {
  finishParameters,
  issuesBeforeReview,
  objectionToFinishing,
  reportOf,
  sayIn,
  searchableByModel,
  searchParametersOf,
  toModelInput,
  updateParametersOf,
} from '../form/model/tools.ts'
import { secretsInOutput } from '../form/privacy/private-values.ts'
import { createRedactor, listRedacted } from '../form/privacy/redact.ts'
import type { Field } from '../form/schema/field.ts'
import type { Form } from '../form/state/contract.ts'
import { submitOnce } from '../form/state/submit.ts'
import type { AgentTool, AgentToolContext } from '../loop/agent.ts'
import { updateReply, withdrawText } from '../loop/update-reply.ts'
import type { PlainRecord } from '../plain-data.ts'
import type { Skill } from './contract.ts'
import { type FormContext, hasReview, sharedRecordId, viewOf } from './form-context.ts'

const reviewMessageOf = (skill: Skill | undefined): string =>
  skill?.reviewMessage ?? 'Please check the form, and press Submit when it is right.'

async function updateState(
  context: FormContext,
  form: Form,
  input: PlainRecord,
  call: AgentToolContext,
): Promise<string> {
  const { store } = context.session
  const replyId = store.getState().messages.at(-1)?.id as string
  const given = toModelInput(input, form.rules()?.root as Field)
  const view = context.sent ?? viewOf(context, {}, sharedRecordId(form))
  const update = await applyModelUpdate(form, given, view, call.signal)
  updateReply(store, replyId, (written) => {
    const reply = update.contested.length ? withdrawText(written) : written
    const overwritten = { ...update.overwritten, ...reply.trace?.overwritten }
    return { ...reply, trace: { ...reply.trace, overwritten, recordId: view.recordId || undefined } }
  })
  context.lastRefused = { replyId, form, recordId: view.recordId, issues: update.refused }
  const report = reportOf(update, call.createRedactor())
  if (update.refused.length) throw new Error(report)
  return report
}

/** The model's closing words would claim too much, so the skill's `reviewMessage` takes their place. */
async function openReview({ session, skills }: FormContext, skill: Skill): Promise<string> {
  const form = skills.fieldsForm(skill)
  const issues = await issuesBeforeReview(form)
  if (issues.length)
    throw new Error(`Not finished. The form is not complete.\n${listRedacted(issues, createRedactor([form]))}`)
  skills.completionForm(skill).updateRecord({ isInReview: true })
  const text = reviewMessageOf(skill)
  updateReply(session.store, session.store.getState().messages.at(-1)?.id as string, ({ trace }) => ({
    text,
    trace: { ...trace, callText: text, recordId: form.recordId() || undefined },
  }))
  return 'Not submitted yet. The person has been asked to check the form and press Submit.'
}

async function finish(context: FormContext, skill: Skill | undefined, isRepeat: boolean): Promise<string> {
  const { skills, sent } = context
  const form = skills.fieldsForm(skill)
  const completion = skills.completionForm(skill)
  if (form.recordId() !== (sent?.recordId ?? sharedRecordId(form))) throw new Error(RECORD_IS_GONE)
  if (completion.record().isDone) return 'Finished.'
  // An `onDone` that began before this turn may be awaiting the turn, so waiting for that `onDone` could deadlock.
  if (sent?.wasFinished && completion.record().submitter) throw new Error('Not finished: it is still being submitted.')
  const objection = objectionToFinishing(form, sent)
  if (objection) throw new Error(`Not finished: ${objection}`)
  if (skill && hasReview(context, skill)) return openReview(context, skill)
  await submitOnce(completion, isRepeat).catch((cause) => {
    // `onDone` got the schema's output, so its error may quote a transformed private value.
    const root = form.rules()?.root
    const transformed = root ? secretsInOutput(root, form.record().entries, form.uiState().output) : []
    throw new Error(`Not finished. ${createRedactor([form], transformed)(messageOf(cause), true)}`, { cause })
  })
  return 'Finished.'
}

/** A half-written number is left out, since "4" on the way to "42" is a wrong value rather than a short one. */
const parsePartial = (json: string): unknown => parse(json, Allow.STR | Allow.COLLECTION)

export function formTools(context: FormContext, skill: Skill | undefined): Record<string, AgentTool> {
  const form = context.skills.fieldsForm(skill)
  const root = form.rules()?.root
  const common = { hidden: true, idempotent: true, parsePartial, replyText: sayIn }
  const tools: Record<string, AgentTool> = {}
  if (root)
    tools.update_state = {
      ...common,
      description: 'Send only new or corrected values. Null changes nothing.',
      describeParameters: () => updateParametersOf(root),
      order: 'first',
      endsTurn: 'with-text',
      redactsItself: true,
      run: (input, call: AgentToolContext) => updateState(context, form, input, call),
    }
  if (root && searchableByModel(root).length)
    tools.search_choices = {
      hidden: true,
      idempotent: true,
      readOnly: true,
      redactsItself: true,
      description:
        'Finds the choices of a form field. If you know the name, send it to update_state without searching.',
      describeParameters: () => searchParametersOf(root),
      async run(input, call: AgentToolContext) {
        const { searchForModel } = await loadSearching()
        return searchForModel(searchableByModel(root), input, call.signal, call.createRedactor)
      },
    }
  if (root || skill)
    tools.finish = {
      ...common,
      description: 'Ends the job.',
      describeParameters: finishParameters,
      order: 'last',
      endsTurn: 'always',
      mayHaveRun: () => !!context.skills.completionForm(skill).record().lostSubmission,
      run: (_, { isRepeat }: AgentToolContext) => finish(context, skill, isRepeat),
      // With no form there is no Submit to press, so the call itself waits for approval.
      needsApproval: !root && skill?.needsApproval,
      ...(hasReview(context, skill) && {
        description: 'Hands the form to the person, who checks and submits it.',
        describeParameters: () => ({ type: 'object', properties: {} }),
        replyText: () => reviewMessageOf(skill),
        mayHaveRun: undefined,
      }),
    }
  return tools
}
