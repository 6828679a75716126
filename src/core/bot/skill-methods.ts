import { recoverRecord } from '../form/state/record-reader.ts'
import { checkTools } from '../loop/tool.ts'
import { updateReply } from '../loop/update-reply.ts'
import { FORMAT_VERSION } from '../memory/memory.ts'
import { checkSnapshot, isFormRecord } from '../memory/snapshot.ts'
import { checkOptions } from '../options.ts'
import { copyJson, type PlainRecord } from '../plain-data.ts'
import { andThen, type MaybePromise } from '../promises.ts'
import type { Bot, Skill, SkillInstance } from './contract.ts'
import { type Extension, toExtension, toolsOf } from './extensions.ts'
import { lastCompleteMessageId } from './finishes.ts'
import type { BotForm, BotInternals } from './internals.ts'
import { BUILT_IN_TOOLS, checkSkill } from './options.ts'
import { formSupportOf, OWN } from './skill-registry.ts'

function createSkillInstance(
  { session, skills, formSupport, loadFormSupport }: BotInternals,
  name: string,
): SkillInstance {
  const { store, whenLoaded, save } = session
  const form = (): BotForm => skills.formOf(name)
  /** Without the schema's code, a `persist: false` value would be stored like any other. */
  const loadingCode = (): Promise<unknown> | undefined =>
    skills.lacksFormSupport() ? loadFormSupport() : skills.pendingBindings()
  async function change(act: () => unknown): Promise<void> {
    const loading = loadingCode()
    if (loading) await loading
    await whenLoaded(act)
    await save()
  }
  const setModel = (model: string): void =>
    void whenLoaded(() => store.set({ models: { ...store.getState().models, [name]: model } }))
  return {
    on: form().on,
    getState: () => form().getState(),
    getIsDone: () => !!form().record().isDone,
    setModel,
    updateState: (partial) => change(() => form().update(partial)),
    reset: (state) =>
      change(() => {
        const fields = skills.fieldsForm(skills.find(name))
        // A misspelt key is refused before the old record is given up.
        fields.rules()?.toEntries(state)
        for (const part of new Set([form(), fields])) part.startOver()
        return state && fields.update(state)
      }),
    submit: () =>
      change(() => {
        skills.fieldsForm(skills.find(name)).setUiState({ wasAttempted: true })
        return andThen(formSupport(), ({ submit }) => submit(form()))
      }),
    serialize() {
      const model = store.getState().models[name]
      return copyJson({ version: FORMAT_VERSION, ...recoverRecord(form().storable()), model })
    },
    unserialize(snapshot) {
      checkSnapshot(snapshot, isFormRecord)
      const { entries, files, isDone, lostSubmission, model } = structuredClone(snapshot)
      void whenLoaded(() => {
        const { round, finishedAfter } = form().record()
        form().reset()
        form().owner.write({ entries, files, isDone, lostSubmission, round, finishedAfter })
        if (model) setModel(model)
        return form().rules()?.didRestore(true)
      })
    },
  }
}

function activateSkill(
  { session: { store, conversation, save }, skills, emit }: BotInternals,
  skill: Skill,
  { state, respond, isByTool }: { state?: unknown; respond?: boolean; isByTool: boolean },
): MaybePromise<unknown> {
  const completion = skills.completionForm(skill)
  const fields = skills.fieldsForm(skill)
  const { isWorking: isMidTurn, messages } = store.getState()
  // The reply records a swap that its tool made, so that Regenerate can undo the swap.
  if (isByTool)
    updateReply(store, messages.at(-1)?.id as string, ({ trace }) => ({
      trace: { ...trace, swap: { from: trace?.swap?.from ?? skills.active()?.name, to: skill.name } },
    }))
  skills.releaseBoundSkills()
  store.set({ skill: skill.name })
  // A skill's own `onDone` may set the skill again, to begin the next record.
  const { isDone, submitter } = completion.record()
  if (isDone || (submitter && completion.uiState().isSubmitting)) completion.startOver()
  if (fields.name === OWN && fields.record().isDone) fields.startOver(fields.record().entries)
  // A value that does not fit stays in the form as a draft, with its error.
  const filling =
    state && Promise.allSettled([...new Set([completion, fields])].map(async (form) => form.update(state)))
  emit('did-set-skill', { skill: skill.name })
  return andThen<unknown, unknown>(filling, () => {
    // A failure to speak is in the store's `error`. It must not fail the tool or `onDone` that set the skill.
    const speaking = respond && conversation.speak().catch(() => {})
    // Mid-turn, the caller may be a tool of that turn, so waiting for the model to speak could deadlock.
    if (speaking && !isMidTurn) return speaking
    return save()
  })
}

/** Adds a page's facts and tools, and returns a function that removes them. */
export function addExtension({ extensions, skills }: BotInternals, where: string, extension: Extension): () => void {
  const takenNames = [toolsOf(extensions), ...skills.list().map(({ tools }) => tools)].flatMap(Object.keys)
  checkTools(where, extension.tools?.(undefined), [...BUILT_IN_TOOLS, ...takenNames])
  extensions.add(extension)
  return () => void extensions.delete(extension)
}

type SkillMethod = 'getState' | 'updateState' | 'getIsDone' | 'markAsDone' | 'setSkill' | 'skill' | 'use' | 'findTool'

export function skillMethods(internals: BotInternals): Pick<Bot, SkillMethod> {
  const { session, skills, extensions, toolScope } = internals
  const own = createSkillInstance(internals, OWN)
  const instances = new Map<string, SkillInstance>([[OWN, own]])

  function markAsDone(): void {
    const form = skills.completionForm(skills.active())
    const finishedAfter = lastCompleteMessageId(session.store.getState().messages)
    if (!form.record().isDone) form.updateRecord({ isDone: true, finishedAfter })
  }

  return {
    getState: own.getState,
    updateState: own.updateState,
    getIsDone: () => !!skills.completionForm(skills.active()).record().isDone,
    markAsDone: () => void session.whenLoaded(markAsDone),
    async setSkill(definition, options = {}) {
      const change = { ...options, isByTool: toolScope.isInTool() }
      checkOptions('setSkill', options, { state: 'any', respond: 'any' })
      checkSkill(definition, toolsOf(extensions))
      formSupportOf(definition)?.checkSchema('setSkill', { ...definition, state: options.state as PlainRecord })
      skills.register(definition)
      await session.whenLoaded(() => activateSkill(internals, definition, change))
    },
    skill<State>(definition?: Skill<State>) {
      if (definition && !skills.find(definition.name)) skills.register(definition)
      const name = (definition ?? skills.active())?.name ?? OWN
      if (!instances.has(name)) instances.set(name, createSkillInstance(internals, name))
      return instances.get(name) as SkillInstance<State>
    },
    use: (given) => addExtension(internals, 'use', toExtension(given)),
    findTool(name) {
      const tools = [toolsOf(extensions, skills.active()), ...skills.list().map((skill) => skill.tools)]
      return tools.find((byName) => Object.hasOwn(byName, name))?.[name]
    },
  }
}
