import { createStore } from 'zustand/vanilla'
import { createForm, type Form, type FormRecord, type FormSettings, type StateUpdate } from './form.ts'
import { installSchemaSupport } from './rules.ts'

export interface LoneFormSettings extends FormSettings {
  onUpdate?(update: StateUpdate<never>): void
  onDone?(output: never): unknown
}

/** A form with no bot behind it. */
export function createLoneForm(settings: () => LoneFormSettings): Form {
  installSchemaSupport()
  const store = createStore<{ record?: FormRecord }>(() => ({}))
  return createForm({
    settings,
    read: () => store.getState().record,
    write: (record) => store.setState({ record }),
    subscribe: store.subscribe,
    didUpdate: (update) => settings().onUpdate?.(update as StateUpdate<never>),
    onDone: (output) => settings().onDone?.(output as never),
  })
}
