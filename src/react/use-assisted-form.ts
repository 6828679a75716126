'use client'
import { useMemo, useRef } from 'react'
import type { FieldValues, UseFormReturn } from 'react-hook-form'
import { type BoundForm, bindForm } from '../core/bot/bind-form.ts'
import type { PartialState, Skill } from '../core/bot/contract.ts'
import { type BotInternals, internalsOf } from '../core/bot/internals.ts'
import { defaultBlankOf, fromApp } from '../core/form/binding/app-values.ts'
import type { Field } from '../core/form/schema/field.ts'
import { assertOption } from '../core/options.ts'
import { isSame } from '../core/plain-data.ts'
import { toNativeInput } from './native-inputs.ts'
import { useCommit } from './use-commit.ts'
import { type AnyBot, assertHasForm, type UseSkillResult, useSkill } from './use-skill.ts'

type HookForm = Pick<
  UseFormReturn,
  'getValues' | 'setValue' | 'clearErrors' | 'subscribe' | 'getFieldState' | 'control'
>

/** A `Controller` whose value is undefined shows its default value again, so that is never written. */
function blankOf(field: Field): unknown {
  if (field.kind === 'boolean' || field.kind === 'file' || field.isDate) return null
  return defaultBlankOf(field) ?? ''
}

function bindHookForm(internals: BotInternals, skillName: string, form: () => HookForm): Pick<BoundForm, 'attach'> {
  let isSubmitted = false
  let defaults: unknown
  let unsubscribe: (() => void) | undefined

  const bound = bindForm(internals, skillName, {
    blankOf,
    toInput: (path, value) => toNativeInput(form().control._fields, path, value),
    read: () => form().getValues(),
    isSaved: () => isSubmitted,
    write(changes, isNewRecord) {
      const { setValue, clearErrors, getFieldState } = form()
      // `reset` would not do: it forgets the field arrays until the next render, and so misses the next write.
      if (isNewRecord) clearErrors()
      // The subscription may hear of none of these changes, if the last one is to a value that the app has just derived.
      isSubmitted = false
      // A field that shows an error is validated again, so that the error goes once the value is right.
      const set = ([path, value]: [string, unknown]): void =>
        setValue(path, value, { shouldDirty: true, shouldValidate: getFieldState(path).invalid })
      const all = [...changes]
      // While anything subscribes to the values, each `setValue` clones them all. So only the last one is listened to.
      if (all.length > 1) whileUnsubscribed(() => all.slice(0, -1).forEach(set))
      all.slice(-1).forEach(set)
    },
  })

  function subscribe(): void {
    unsubscribe = form().subscribe({
      formState: { values: true, isSubmitted: true },
      callback({ name, type, values, defaultValues, isSubmitSuccessful }) {
        const root = internals.skills.fieldsForm(internals.skills.find(skillName)).rules()?.root as Field
        const hasNewDefaults = !!defaults && defaults !== defaultValues
        defaults = defaultValues
        isSubmitted = !name && (isSubmitted || !!isSubmitSuccessful)
        // `reset` names no field, and leaves the form at its defaults or gives it new ones.
        const isNewRecord = !name && (hasNewDefaults || isSame(fromApp(root, values), fromApp(root, defaultValues)))
        bound.didChange({ name, isNewRecord, by: type === 'change' ? 'person' : name ? undefined : 'app' })
      },
    })
  }

  function whileUnsubscribed(act: () => void): void {
    unsubscribe?.()
    try {
      act()
    } finally {
      subscribe()
    }
  }

  return {
    attach() {
      subscribe()
      const detach = bound.attach()
      return () => {
        detach()
        unsubscribe?.()
      }
    },
  }
}

/** Lets the model fill in a react-hook-form form. `form` is what its `useForm` returns, and it owns the values. */
export function useAssistedForm<State, Values extends FieldValues, Context, Output>(
  bot: AnyBot,
  skill: Skill<State>,
  form: UseFormReturn<Values, Context, Output> & Record<Exclude<keyof PartialState<State>, keyof Values>, never>,
): UseSkillResult<State> {
  const where = 'useAssistedForm'
  assertOption(skill?.name, where, 'pass a bot, a skill and a form, as in useAssistedForm(bot, skill, form).')
  assertOption(
    typeof form?.subscribe === 'function',
    where,
    'pass what useForm returns, from react-hook-form 7.55 or later.',
  )
  const result = useSkill(bot, skill)
  const internals = internalsOf(bot)
  assertHasForm(where, internals, skill)
  const latest = useRef(form as unknown as HookForm)
  const { control } = form
  useCommit(() => {
    latest.current = form as unknown as HookForm
  })
  // Another `control` is another form.
  const bound = useMemo(
    () => bindHookForm(internals, skill.name, () => latest.current),
    [internals, skill.name, control],
  )
  useCommit(() => bound.attach(), [bound])
  return result
}
