'use client'
import type { ChangeEvent, ReactElement } from 'react'
import type { FieldKind } from '../../core/form/field.ts'
import { type ControlProps, useScope } from './scope.ts'
import { textOf } from './wording.ts'

/** The input for each kind that has a picker, and the only text that it can hold. */
const PICKERS: Partial<Record<FieldKind, [type: string, pattern: RegExp, max?: string]>> = {
  date: ['date', /^\d{4}-\d\d-\d\d$/, '9999-12-31'],
  time: ['time', /^\d\d:\d\d[:.\d]*$/],
  'date-time': ['datetime-local', /^\d{4}-\d\d-\d\dT\d\d:\d\d[:.\d]*$/, '9999-12-31T23:59'],
}

/** Stands for a half-filled picker, which reports no value and must not pass for an emptied one. */
const UNFINISHED = '…'

export function TypedControl({ field, value, onChange, inputProps }: ControlProps): ReactElement {
  const { kind, meta } = field
  const text = textOf(field, value, useScope())
  const [type = 'text', pattern, max] = PICKERS[kind] ?? []
  const fits = pattern?.test(text) ?? true
  const change = ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void =>
    onChange(target.validity.badInput ? UNFINISHED : target.value)
  const shared = {
    ...inputProps,
    className: 'fo-input',
    value: fits ? text : '',
    placeholder: meta.placeholder as string | undefined,
    autoComplete: (meta.autoComplete as string | undefined) ?? (field.isPrivate ? 'off' : undefined),
    onChange: change,
  }
  if (kind === 'long-text') return <textarea {...shared} dir="auto" rows={3} />
  // A phone's number pad has no minus sign.
  const isUnsigned = ((meta.minimum ?? meta.exclusiveMinimum) as number) >= 0
  const isAddress = kind === 'email' || kind === 'url'
  return (
    <>
      <input
        {...shared}
        type={type}
        max={max}
        dir={text && !pattern ? 'auto' : undefined}
        inputMode={isAddress ? kind : isUnsigned ? (meta.type === 'integer' ? 'numeric' : 'decimal') : undefined}
        autoCapitalize={isAddress ? 'none' : undefined}
        // Browsers may send what they check to a server.
        spellCheck={isAddress || field.isPrivate ? false : undefined}
        // A picker that goes from empty to half filled, or back, fires no change.
        onBlur={(event) => pattern && (event.target.validity.badInput || text === UNFINISHED) && change(event)}
      />
      {!fits && text && text !== UNFINISHED && <q className="fo-field-note">{text}</q>}
    </>
  )
}
