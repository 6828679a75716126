import { until } from '../../abortable.ts'
import { AgentError, messageOf } from '../../error.ts'
import { filterValues, isSame, mapValues, type PlainRecord, stableJson } from '../../plain-data.ts'
import type { Form, FormUiState } from './contract.ts'

const MAY_BE_SUBMITTED = /* @__PURE__ */ new AgentError(
  'interrupted',
  'This may have been submitted already. Check before you submit it again.',
)

export function submitErrorOf(form: Form): AgentError | undefined {
  const { isDone, submitter, lostSubmission } = form.record()
  if (isDone || submitter) return undefined
  return form.uiState().submitError ?? (lostSubmission ? MAY_BE_SUBMITTED : undefined)
}

function refuseAsChanged(form: Form): AgentError {
  const submitError = new AgentError('invalid-state', 'The form changed meanwhile. Check it, and submit it again.')
  form.setUiState({ submitError })
  return submitError
}

async function waitForPreviews(form: Form): Promise<boolean> {
  const shown: PlainRecord = {}
  const hasEnded = ({ previews }: FormUiState): boolean => {
    Object.assign(shown, previews)
    return !Object.keys(previews).length
  }
  await until({ getState: form.uiState, subscribe: form.subscribe as never }, hasEnded, new AbortController().signal)
  return Object.entries(shown).every(([path, value]) => form.rules()?.hasValue(path, value))
}

async function runOnDone(form: Form, filled: Form, output: unknown, isCurrent: () => boolean): Promise<void> {
  const { owner } = form
  const submitted = form.record()
  const state = form.getState()
  try {
    await owner.onDone(output, stableJson(filled.getState()))
  } catch (cause) {
    const submitError = new AgentError('on-done-failed', messageOf(cause), { cause })
    if (form.record().round === (submitted.round ?? 0) + 1) owner.write(submitted)
    filled.setUiState({ output })
    form.setUiState({ submitError })
    throw submitError
  }
  // `onDone` may have started a new record, or the conversation may have been deleted meanwhile.
  if (isCurrent()) {
    const { round, finishedAfter, entries } = submitted
    const { files } = form.record()
    const withoutSuggestions = mapValues(entries, ({ suggestion, ...entry }) => entry)
    // `onDone` may add to the form, such as a booking's reference, but cannot change what was submitted.
    const added = filterValues(
      form.record().entries,
      ({ by, value }, path) => by === 'app' && value !== undefined && entries[path]?.value === undefined,
    )
    owner.write({
      round,
      finishedAfter,
      ...(files && { files }),
      entries: { ...withoutSuggestions, ...added },
      isDone: true,
    })
  }
  owner.didFinish?.(state)
}

/** `isRepeat` means that the person wants to submit again, knowing that an earlier attempt may have gone through. */
async function submit(form: Form, isRepeat?: boolean): Promise<void> {
  const { owner } = form
  const filled = owner.fieldsForm?.() ?? form
  const resets = form.countResets()
  const isCurrent = (): boolean => form.countResets() === resets
  const knownLoss = isRepeat ? form.record().lostSubmission : form.uiState().knownLoss
  const parse = (): unknown => (filled.rules()?.parse ?? filled.getState)()
  const valuesNow = (): PlainRecord => mapValues(filled.record().entries, ({ previous, ...entry }) => entry)

  if (Object.keys(filled.uiState().previews).length) {
    form.setUiState({ isWaitingToSubmit: true })
    if (!(await waitForPreviews(filled))) throw refuseAsChanged(form)
  }
  if (form.record().isDone) return
  // Parsing comes first, so that an invalid form is never locked, which would take the focus from its field.
  const parsing = parse()
  form.setUiState({ isSubmitting: true, submitError: undefined })
  let output = await parsing
  let parsed = valuesNow()
  const { finishedAfter } = form.record()

  const lock = await owner.lock()
  try {
    if (form.record().isDone) return
    if (!isCurrent()) throw refuseAsChanged(form)
    if (lock.isUnsure && !knownLoss) form.updateRecord({ lostSubmission: lock.id })
    const { lostSubmission } = form.record()
    if (lostSubmission && lostSubmission !== knownLoss) {
      form.setUiState({ knownLoss: lostSubmission })
      throw MAY_BE_SUBMITTED
    }
    // Taking the lock reads storage, which may bring in another tab's edit. The edited values are parsed again.
    while (!isSame(parsed, valuesNow())) {
      output = await parse()
      parsed = valuesNow()
    }
    if (!isCurrent()) throw refuseAsChanged(form)
    await runOnDone(form, filled, output, isCurrent)
  } finally {
    const { submitter, isDone } = form.record()
    if (submitter?.id === lock.id) form.updateRecord({ submitter: undefined, ...(!isDone && { finishedAfter }) })
    lock.release()
  }
}

/**
 * Calls in one page share a submission. Between tabs, `owner.lock()` lets only one run. Rejects with `invalid-state`,
 * `on-done-failed`, or `interrupted` if the form may have been submitted already.
 */
export function submitOnce(form: Form, isRepeat?: boolean): Promise<void> {
  if (form.record().isDone) return Promise.resolve()
  if (form.submission) return form.submission
  // The work starts after `submission` is set, because committing the last draft may make a listener submit too.
  const started: Promise<void> = Promise.resolve()
    .then(() => submit(form, isRepeat))
    .finally(() => {
      if (form.submission !== started) return
      form.submission = undefined
      form.setUiState({ isSubmitting: false, isWaitingToSubmit: false })
    })
  form.submission = started
  return started
}
