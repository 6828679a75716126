import { createEvents } from '../events.ts'
import type { Form, FormOwner } from '../form/state/contract.ts'
import { createForm } from '../form/state/form.ts'
import type { AppContext } from '../loop/tool.ts'
import { callsOf, filesOf } from '../model/transcript.ts'
import { assertOption } from '../options.ts'
import { fingerprint } from '../plain-data.ts'
import type { Bot, Skill, SkillEvents } from './contract.ts'
import { toolsOf } from './extensions.ts'
import { submitLockOf, takeSubmitLock } from './finishes.ts'
import type { BotForm, BotInternals, FormSupport, SkillRegistry } from './internals.ts'
import { type BotSettings, checkSkill } from './options.ts'

/** The name of the bot's own form. No skill can have it. */
export const OWN = ''

export const FORM_SUPPORT = Symbol('form support')

export const formSupportOf = (skill: (Skill & { [FORM_SUPPORT]?: FormSupport }) | undefined): FormSupport | undefined =>
  skill?.[FORM_SUPPORT]

/** `values` is the submitted state as JSON. The idempotency key changes only with `values`, or with a new record. */
function callOnDone(internals: BotInternals, skill: Skill, output: unknown, values: string): unknown {
  const { session, settings, bot, toolScope } = internals
  const { uid, messages, isWorking, forms } = session.store.getState()
  const round = forms[skill.name]?.round
  const key = `${uid}-${fingerprint(skill.name + values)}${round ? `-${round}` : ''}`
  const call = (own: Bot): unknown =>
    skill.onDone?.(output as never, { key, context: settings().context as AppContext, bot: own })
  const isInTurn = isWorking && callsOf(messages.at(-1)).some((it) => it.name === 'finish' && it.status === 'running')
  return isInTurn ? toolScope.run(call) : call(bot())
}

function createBotForm(internals: BotInternals, name: string, createRules: FormOwner['createRules']): BotForm {
  const { session, skills, settings, emit } = internals
  const { getState, set, subscribe } = session.store
  const { find, active, fieldsForm, completionForm } = skills
  const events = createEvents<SkillEvents>()
  const baseForm: Form = createForm({
    createRules,
    subscribe,
    outlivesSubmit: name === OWN,
    settings: () => ({ ...(name === OWN ? settings() : find(name)), locale: settings().locale }),
    read: () => (Object.hasOwn(getState().forms, name) ? getState().forms[name] : undefined),
    write: (record) => set({ forms: { ...getState().forms, [name]: record } }),
    didUpdate(update) {
      events.emit('did-update-state', update)
      if (name === OWN) emit('did-update-state', update)
    },
    isLoading: () => !getState().isLoaded,
    files: { attached: () => getState().messages.flatMap(filesOf), loaded: () => internals.bot().ready },
    fieldsForm: () => fieldsForm(find(name)),
    completionForm: () => (fieldsForm(active()).name === name ? completionForm(active()) : skills.formOf(name)),
    lock: () => takeSubmitLock(form.submitLock, session.saver, fieldsForm(find(name))),
    onDone: (output, values) => find(name) && callOnDone(internals, find(name) as Skill, output, values),
    didFinish(state) {
      void session.save()
      events.emit('did-finish', { state })
      emit('did-finish', { skill: name || undefined, state })
    },
  })
  // Caches are keyed by the form, so it is extended rather than copied.
  const form: BotForm = Object.assign(baseForm, {
    name,
    on: events.on,
    submitLock: submitLockOf(session.store, baseForm),
  })
  return form
}

export function createSkillRegistry(internals: () => BotInternals): SkillRegistry {
  const settings = (): BotSettings => internals().settings()
  const registered = new Map<string | undefined, { skill: Skill; inPlaceOf?: Skill }>()
  const forms = new Map<string, BotForm>()
  const bound = new Map<string, BotForm>()
  const pending = new Set<Promise<void>>()
  let boundSkills: string[] = []
  let support: FormSupport | undefined
  const listed = (name: string | undefined): Skill | undefined => settings().skills.find((skill) => skill.name === name)

  const skills: SkillRegistry = {
    register(skill) {
      checkSkill(skill, toolsOf(internals().extensions))
      registered.set(skill.name, { skill, inPlaceOf: listed(skill.name) })
      skills.addFormSupport(formSupportOf(skill))
    },
    refresh(skill) {
      const known = skills.find(skill.name)
      if (known !== skill && known !== listed(skill.name)) skills.register(skill)
    },
    formSupport: () => support,
    addFormSupport(given) {
      if (support || !given) return
      support = given
      internals().extensions.add(given.createExtension(internals()))
    },
    lacksFormSupport: () => !support && !!settings().stateSchema,
    list: () => [...settings().skills, ...Array.from(registered.values(), ({ skill }) => skill)],
    find(name) {
      const entry = registered.get(name)
      // A new definition that a later render lists under this name wins over the registered skill.
      return entry && entry.inPlaceOf === listed(name) ? entry.skill : listed(name)
    },
    active: (savedName = internals().session.store.getState().skill) =>
      skills.find(boundSkills.at(-1) ?? savedName) ?? settings().skills[0],
    bind(form, skillName) {
      const { name } = form
      assertOption(
        !bound.has(name),
        `Skill "${skillName}"`,
        'two forms are bound to it at once. Give each its own skill.',
      )
      // An empty change makes the hooks look up the form and the active skill again.
      const notify = (): void => internals().session.store.set({})
      bound.set(name, form)
      if (skillName && !listed(skillName)) boundSkills.push(skillName)
      notify()
      return () => {
        bound.delete(name)
        boundSkills = boundSkills.filter((other) => other !== skillName)
        notify()
      }
    },
    releaseBoundSkills() {
      boundSkills = []
    },
    waitFor(binding) {
      pending.add(binding)
      void binding.then(() => pending.delete(binding))
    },
    pendingBindings: () => (pending.size ? Promise.all(pending) : undefined),
    formOf: (name) => bound.get(name) ?? skills.savedFormOf(name),
    savedFormOf(name) {
      const form = forms.get(name) ?? createBotForm(internals(), name, (...args) => support?.createRules(...args))
      forms.set(name, form)
      return form
    },
    openedForms: () => [...forms.values(), ...bound.values()],
    fieldsForm: (skill) => skills.formOf(skill && (skill.stateSchema || !settings().stateSchema) ? skill.name : OWN),
    completionForm: (skill) => skills.formOf(skill?.name ?? OWN),
  }
  return skills
}
