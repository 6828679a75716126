'use client'
import { useRef, useState } from 'react'
import type { PartialState } from '../core/bot/contract.ts'
import type { StateUpdate } from '../core/form/state/contract.ts'
import { createStandaloneForm, type StandaloneFormSettings } from '../core/form/state/standalone-form.ts'
import { submitOnce } from '../core/form/state/submit.ts'
import type { InputOf, OutputOf, Schema } from '../core/model/schema.ts'
import { assertOption, checkOptions } from '../core/options.ts'
import { useCommit } from './use-commit.ts'
import { type LiveForm, useFormView } from './use-live-form.ts'

export interface UseFormOptions<S extends Schema> {
  stateSchema: S
  /** Values to start with. */
  state?: PartialState<InputOf<S>>
  /** Called for committed changes, never for keystrokes. */
  onUpdate?: (update: StateUpdate<PartialState<InputOf<S>>>) => void
  /** Gets the parsed values. If it rejects, the form opens again. */
  onDone?: (output: OutputOf<S>) => unknown
  /** A tag such as `'de-AT'`, by which numbers, dates and times are parsed. Default: the browser's. */
  locale?: string
}

/** The live form with no bot: the same fields, reading and validation. */
export function useForm<S extends Schema>(options: UseFormOptions<S>): LiveForm<InputOf<S>> {
  checkOptions('useForm', options, {
    stateSchema: 'any',
    state: 'any',
    onUpdate: 'function',
    onDone: 'function',
    locale: 'any',
  })
  assertOption(options.stateSchema, 'useForm', 'pass a "stateSchema". <StateForm> takes that, or a "bot".')
  const latest = useRef(options)
  useCommit(() => {
    latest.current = options
  })
  const [{ form, ...actions }] = useState(() => {
    const form = createStandaloneForm(() => latest.current as StandaloneFormSettings)
    const update = async (partial: unknown): Promise<void> => form.update(partial)
    async function reset(state: unknown): Promise<void> {
      form.rules()?.toEntries(state)
      form.startOver()
      await update(state)
    }
    const succeeds = (work: Promise<void>): Promise<boolean> =>
      work.then(
        () => true,
        () => false,
      )
    return {
      form,
      updateState: (partial: unknown) => succeeds(update(partial)),
      reset: (state?: unknown) => succeeds(reset(state)),
      submit() {
        form.setUiState({ wasAttempted: true })
        return succeeds(submitOnce(form))
      },
    }
  })
  return { ...useFormView(form), ...actions } as unknown as LiveForm<InputOf<S>>
}
