import type { ModelRequest } from '../../../core/model/adapter.ts'
import type { ModelField } from '../../../core/model/model-form.ts'
import type { Step } from '../model.ts'
import { hasQuestion, isCorrection } from '../text/cues.ts'
import { findMentions } from '../text/mentions.ts'
import { keywordsIn, toUtterance } from '../text/words.ts'
import { isPlainAgreement, yesOrNo } from '../text/yes-or-no.ts'
import type { CallWithResult, Move } from '../turn.ts'
import { answer, compose } from './compose.ts'
import type { FormContext } from './context.ts'
import { callFor } from './form-tools.ts'
import { point, wordsOfAnswer } from './point.ts'
import { readMessage } from './read-message.ts'
import { nextFields, questionFor, replyAbout, resultInWords, suggestionOf, summaryOf } from './reply.ts'
import { emptyUpdate, isEmpty, merge, settleVariants, suggest, type Update } from './update.ts'

export const UPDATE = 'update_state'
export const FINISH = 'finish'

export const isAppCall = ({ name }: { name: string }): boolean => name !== UPDATE && name !== FINISH

/** A longer result is a document or a list of records, in which a value may be about anything. */
const MAX_RESULT_CHARS = 300

/** How many earlier messages a new skill looks through. */
const LOOK_BACK = 2

const isUnfilled = ({ value }: ModelField): boolean => value === undefined

/** Code cannot check what a model reads in a picture, so the person does. */
async function* readImages({ model, turn, fields }: FormContext): Step<Update> {
  const update = emptyUpdate()
  const questions = fields
    .filter((field) => isUnfilled(field) && !field.isList && field.kind !== 'boolean')
    .map((field) => ({ field, choices: field.options?.map(({ label }) => label) }))
  const answers = yield* point(model, questions, '(in the image)', turn.images)
  for (const { field } of questions) {
    const words = wordsOfAnswer(answers[field.path])
    if (words) suggest(update, field, words)
  }
  return update
}

/** The person's message, as an answer to the last reply. */
async function* readPerson(context: FormContext): Step<Update> {
  const { form, turn, fields, phrases } = context
  const wasSaid = (words: string): boolean => !!form.lastReply?.includes(words)
  const offered = fields.filter((field) => field.suggestion !== undefined && wasSaid(suggestionOf(context, field)))
  const asked = fields.filter((field) => wasSaid(questionFor(context, field)))
  // A greeting asks in its own words, and people answer a suggestion with the value that they did mean.
  const implied = offered.length
    ? offered
    : form.isNew || !turn.earlier.length
      ? nextFields(context).filter(({ title }) => keywordsIn(title).some(wasSaid))
      : []
  const update = yield* readMessage(
    context,
    turn.said,
    fields,
    asked.length ? asked : implied.filter(({ kind }) => kind !== 'boolean'),
  )
  if (offered.length && yesOrNo(toUtterance(turn.said), phrases))
    for (const { path, suggestion } of offered)
      if (!(path in update.values) || update.suggest.includes(path)) update.values[path] = suggestion
  if (offered.length && yesOrNo(toUtterance(turn.said), phrases))
    update.suggest = update.suggest.filter((path) => !offered.some((field) => field.path === path))
  if (turn.images.length) merge(update, yield* readImages(context))
  return update
}

/** A short result fills a needed field, unless it has several values of that kind for the person to choose from. */
async function* readResult(context: FormContext, { result, isError }: CallWithResult): Step<Update> {
  if (isError || result.length > MAX_RESULT_CHARS) return emptyUpdate()
  const mentions = findMentions(toUtterance(result), context.readers, false)
  const isOffer = ({ kind }: ModelField): boolean => mentions.filter((mention) => mention.kind === kind).length > 1
  const fields = context.fields.filter(
    (field) => field.isMissing && !field.isList && !isOffer(field) && field.kind !== 'long-text',
  )
  const found = yield* readMessage(context, result, fields, [])
  // A free time or a price is the tool's offer, and not yet the person's wish.
  const offers = fields.filter(({ kind }) => kind !== 'text' && kind !== 'email').map(({ path }) => path)
  return { ...found, suggest: [...found.suggest, ...offers.filter((path) => path in found.values)] }
}

/** What there is to put in the form since the last request. */
async function* readNews(context: FormContext): Step<Update> {
  const { form, turn, fields } = context
  const last = turn.calls.at(-1)
  const unfilled = fields.filter(isUnfilled)
  if (!form.isNew)
    return !last ? yield* readPerson(context) : isAppCall(last) ? yield* readResult(context, last) : emptyUpdate()

  const update = last ? yield* readMessage(context, turn.said, unfilled, []) : yield* readPerson(context)
  // What was said under the last skill may have been meant for this one, or may not.
  for (const text of turn.earlier.slice(-LOOK_BACK).reverse())
    merge(update, yield* readMessage(context, text, unfilled, []), true)
  return update
}

/** A field to compose: when all else is there, and it is empty, or the person has changed something or asks again. */
function dueToCompose({ form, turn, phrases }: FormContext, updates: Update[]): ModelField | undefined {
  if (
    form.fields.some(({ isMissing, problem, refusal, isComposed }) => (isMissing || problem || refusal) && !isComposed)
  )
    return
  const sent = updates.flatMap(({ values }) => Object.keys(values))
  const said = toUtterance(turn.said)
  const isWish = said.words.length > 2 && !hasQuestion(said) && (isCorrection(said) || !yesOrNo(said, phrases))
  return form.fields.find(
    (field) => field.isComposed && !sent.includes(field.path) && (isUnfilled(field) || sent.length > 0 || isWish),
  )
}

/** What the reply says beside the state of the form: tools' results, an answer, or that nothing was understood. */
async function* newsOf(context: FormContext, calls: CallWithResult[]): Step<string[]> {
  const { turn, form, phrases, fields } = context
  const said = toUtterance(turn.said)
  const results = calls.filter(isAppCall)
  const lines = results.map((call) => resultInWords(context, call))
  const failure = calls.find(({ name, isError }) => name === FINISH && isError)
  const news = [
    ...lines,
    failure && phrases.notFinished(failure.result.replace(/^Not finished\W+/, '')),
    context.isBlind && phrases.cannotSee,
  ]
  const isAsking = hasQuestion(said) && !results.length && !form.isNew
  if (isAsking || lines.includes(undefined))
    news.push(
      yield* answer(
        context,
        results.map(({ result }) => result),
      ),
    )
  else if (
    !calls.length &&
    !context.isBlind &&
    said.words.length &&
    fields.some((field) => form.lastReply?.includes(questionFor(context, field)))
  )
    news.push(phrases.notUnderstood)
  return news.filter((line) => typeof line === 'string' && line) as string[]
}

/** The next step of a turn that fills a form: an update, a tool, finishing, or else the reply. */
export async function* formMove(context: FormContext, request: ModelRequest): Step<Move> {
  const { form, turn, phrases, jobWords } = context
  // Those before a swap were about another form.
  const calls = form.isNew
    ? []
    : turn.calls.slice(turn.calls.findLastIndex(({ name, isError }) => name === FINISH && !isError) + 1)
  const tools = request.tools.filter(isAppCall)
  if (form.isDone) {
    const call = yield* callFor(context, request, tools)
    const news = call ? [] : yield* newsOf({ ...context, fields: [] }, calls)
    return call ?? { reply: news.join('\n\n') || phrases.alreadyFinished }
  }

  const isConfirmed =
    !turn.calls.length &&
    !!form.lastReply?.endsWith(summaryOf(context)) &&
    isPlainAgreement(toUtterance(turn.said), phrases, jobWords)
  const update = yield* readNews(context)
  settleVariants(update, form.fields)
  if (!isEmpty(update)) return { call: UPDATE, input: update }
  if (isConfirmed) return { call: FINISH, input: { say: phrases.finished } }

  const call = yield* callFor(context, request, tools)
  if (call) return call
  const updates = calls
    .filter(({ name }) => name === UPDATE)
    .map(({ input }): Update => ({ ...emptyUpdate(), ...input }))
  const due = dueToCompose(context, updates)
  if (due) return { call: UPDATE, input: { values: { [due.path]: yield* compose(context, due) } } }
  return { reply: replyAbout(context, updates, yield* newsOf(context, calls)) }
}
