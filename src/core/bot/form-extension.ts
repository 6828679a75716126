import { loadLabels } from '../form/choices/searching.ts'
import { inferFromUpdates } from '../form/model/implied-facts.ts'
import { preview, undoModelUpdate } from '../form/model/model-update.ts'
import { factsOf, toModelForm } from '../form/model/to-model-form.ts'
import { toModelInput } from '../form/model/tools.ts'
import { createRedactor, type Redactor } from '../form/privacy/redact.ts'
import type { Field } from '../form/schema/field.ts'
import type { Form } from '../form/state/contract.ts'
import { checkSchema, createRules } from '../form/state/rules.ts'
import { submitOnce } from '../form/state/submit.ts'
import { redactOutsideMessage } from '../loop/inbox.ts'
import type { ModelForm } from '../model/model-form.ts'
import { callsOf, isOpen, type StoredReply } from '../model/transcript.ts'
import type { Skill } from './contract.ts'
import type { Extension } from './extensions.ts'
import { type FormContext, hasReview, sharedRecordId, viewOf } from './form-context.ts'
import { formTools } from './form-tools.ts'
import type { BotInternals, FormSupport } from './internals.ts'
import { instructionsOf, sentence } from './prompt.ts'
import { OWN } from './skill-registry.ts'

const FORM_RULES = `You fill in a form that the person can see and edit.
- Whenever they give or correct values, call update_state with all of them, and reply in its "say".
- Record only what they told you. Never guess.
- Ask for what is still needed, one or two things at a time. What you have saved since that list is not needed.`

/** Shows values in the form while the model writes them, whichever tab runs the turn. */
function followPreviews(context: FormContext): void {
  const { session, skills } = context
  let previewed: Form | undefined
  session.store.subscribe(({ streaming, messages, isWorking }, before) => {
    if (!isWorking) context.sent = undefined
    if (streaming === before.streaming && messages === before.messages) return
    const reply = streaming ?? (messages.at(-1) as StoredReply | undefined)
    // Another tab may have a skill that this tab lacks, whose values belong in none of these forms.
    const isKnown = !reply?.trace?.skill || skills.find(reply.trace.skill)
    const updates = callsOf(isKnown ? reply : undefined).filter((call) => call.name === 'update_state' && isOpen(call))
    const form = updates.length ? skills.fieldsForm(skills.find(reply?.trace?.skill)) : previewed
    const root = form?.rules()?.root
    previewed = updates.length ? form : undefined
    if (!form || !root) return
    const inputs = updates.map(({ input }) => toModelInput(input, root))
    preview(form, inputs, context.sent ?? viewOf(context, form.record().entries, sharedRecordId(form)))
  })
}

/**
 * A message from outside waits in the inbox until the next request, and by then the form may have been changed, reset
 * or closed. So the private values that it quotes are noted when it arrives.
 */
function followInbox({ session: { store } }: FormContext, redactor: () => Redactor): void {
  function redactArrivals(): void {
    const { inbox = [] } = store.getState()
    const redact = redactor()
    const redacted = inbox.map((message) => (message.trace ? message : redactOutsideMessage(message, redact)))
    if (redacted.some((message, index) => message !== inbox[index])) store.set({ inbox: redacted })
  }
  // The write is put off, so that it is not taken for a part of the change that storage has just brought.
  store.subscribe(({ inbox }, before) => inbox && inbox !== before.inbox && queueMicrotask(redactArrivals))
}

function formInstructions(skill: Skill | undefined, hasFields: boolean): string | undefined {
  const doneWhen = sentence(
    `You are done when ${skill?.weAreDoneWhen ?? (hasFields ? 'nothing is still needed' : 'that job is complete')}`,
  )
  const how =
    hasFields && skill?.needsApproval
      ? 'call finish, which asks the person to check the form. Only they can submit it, so never say that you have.'
      : 'call finish.'
  const finishRule = `${doneWhen} Only then ${how}`
  return hasFields ? `${FORM_RULES}\n\n${finishRule}` : skill && finishRule
}

/** The form as data, which the `guided` adapter reads. */
function describeForm(context: FormContext, skill: Skill | undefined, root: Field, redact: Redactor): ModelForm {
  const { session, settings, skills, lastRefused } = context
  const { youAre, locale } = settings()
  const { messages } = session.store.getState()
  const lastTrace = messages.findLast((message) => message.role === 'assistant')?.trace
  const form = skills.fieldsForm(skill)
  const missed = lastRefused?.form === form && lastRefused.recordId === form.recordId() ? lastRefused.issues : []
  const refused = lastRefused?.replyId === messages.at(-1)?.id ? missed : []
  const { isDone, isInReview } = skills.completionForm(skill).record()
  return {
    ...toModelForm(form, root, { refused, missed }, hasReview(context, skill), redact),
    ...(hasReview(context, skill) && { review: isInReview ? 'open' : 'due', reviewMessage: skill?.reviewMessage }),
    instructions: instructionsOf(youAre, skill),
    locale,
    lastReply: messages.findLast(({ role, text }) => role === 'assistant' && text)?.text,
    isNew: !!lastTrace && lastTrace.skill !== skill?.name,
    isDone,
  }
}

/** Connects a bot's forms to its model: the tools `update_state` and `finish`, and the values as facts. */
function createExtension(internals: BotInternals): Extension {
  const { session, skills } = internals
  const context: FormContext = { ...internals }
  const redactor = (): Redactor =>
    createRedactor([...new Set([OWN, ...skills.list().map(({ name }) => name)])].map(skills.formOf))
  followPreviews(context)
  followInbox(context, redactor)
  return {
    tools: (skill) => formTools(context, skill),
    describe(skill) {
      const form = skills.fieldsForm(skill)
      const root = form.rules()?.root
      const { isDone, submitter, isInReview } = skills.completionForm(skill).record()
      const { entries, round } = form.record()
      const last = session.store.getState().messages.at(-1)
      const wasFinished = !!(isDone || submitter)
      const redact = createRedactor([form])
      loadLabels(form)
      context.sent = { ...viewOf(context, { ...entries }, form.recordId()), wasFinished }
      return {
        instructions: formInstructions(skill, !!root),
        form: root && describeForm(context, skill, root, redact),
        inferFacts: root && inferFromUpdates(root),
        facts: {
          'Form record': root && round ? `number ${round + 1}. Copy nothing from earlier records unless asked.` : '',
          ...(root && factsOf(form, root, hasReview(context, skill), redact)),
          Review:
            isInReview && !wasFinished ? 'The form is not submitted. It waits for the person to press Submit.' : '',
          'Your last reply': last?.role === 'assistant' && last.trace?.isWithdrawn ? 'The person did not see it.' : '',
          Finished: wasFinished ? 'yes, so call neither update_state nor finish again' : '',
        },
      }
    },
    createRedactor: redactor,
    undo(reply) {
      const { skill: name, overwritten, recordId = '' } = reply.trace ?? {}
      const form = skills.fieldsForm(skills.find(name))
      const completion = skills.completionForm(skills.find(name))
      if (form.recordId() !== recordId) return
      if (overwritten) undoModelUpdate(form, overwritten)
      if (completion.record().isInReview && callsOf(reply).some((call) => call.name === 'finish'))
        completion.updateRecord({ isInReview: undefined })
    },
  }
}

export const formSupport: FormSupport = { checkSchema, createRules, createExtension, submit: submitOnce }
