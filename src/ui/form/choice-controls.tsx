import type { ComponentPropsWithoutRef, ReactElement } from 'react'
import { FormButton, keepFocus } from '../buttons.tsx'
import { CHEVRON, Icon } from '../icons.tsx'
import type { ControlProps } from './context.ts'
import { useFormStrings } from './strings.ts'

export function ChoiceControl({ field, value, onChange, inputProps }: ControlProps): ReactElement {
  const strings = useFormStrings()
  const { options = [], meta } = field
  const text = `${value ?? ''}`
  const find = (name: string): (typeof options)[number] | undefined =>
    options.find((option) => `${option.value}` === name)
  return (
    <div className="fo-select" data-state={text ? 'chosen' : 'empty'}>
      <select
        {...inputProps}
        className="fo-input"
        value={text}
        onChange={(event) => onChange(find(event.target.value)?.value)}
      >
        {field.default === undefined && <option value="">{(meta.placeholder as string) ?? strings.choose}</option>}
        {text && !find(text) && <option disabled>{text}</option>}
        {options.map((option) => (
          <option key={`${option.value}`} value={`${option.value}`}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon d={CHEVRON} />
    </div>
  )
}

/** The input takes the focus on click, because a blur on mousedown could shift the layout. */
const Option = ({ children, ...input }: ComponentPropsWithoutRef<'input'>): ReactElement => (
  <label data-state={input.checked ? 'checked' : 'unchecked'} onMouseDown={keepFocus}>
    <input {...input} onClick={({ currentTarget }) => currentTarget.focus()} />
    {children}
  </label>
)

export function ChoicesControl({ field, value, onChange, inputProps }: ControlProps): ReactElement {
  const { options = [] } = field
  const picked: unknown[] = [value ?? []].flat()
  // Picked values that are no longer options are shown too, so that they can be unchecked.
  const unlisted = picked.filter((choice) => !options.some((option) => option.value === choice))
  const toggle = (choice: unknown): void =>
    onChange(picked.includes(choice) ? picked.filter((other) => other !== choice) : [...picked, choice])
  return (
    <fieldset {...inputProps} className="fo-options">
      {[...options, ...unlisted.map((choice) => ({ value: choice, label: `${choice}` }))].map((option) => (
        <Option
          key={`${option.value}`}
          type="checkbox"
          checked={picked.includes(option.value)}
          onChange={() => toggle(option.value)}
        >
          {option.label}
        </Option>
      ))}
    </fieldset>
  )
}

/** Two radio buttons, because a checkbox cannot show an unanswered question. */
export function BooleanControl({ value, isNeeded, field, onChange, inputProps }: ControlProps): ReactElement {
  const strings = useFormStrings()
  return (
    <div {...inputProps} role="radiogroup" className="fo-options">
      {[true, false].map((answer) => (
        <Option
          key={`${answer}`}
          type="radio"
          name={inputProps.id}
          checked={value === answer}
          onChange={() => onChange(answer)}
        >
          {answer ? strings.yes : strings.no}
        </Option>
      ))}
      {!isNeeded && field.default === undefined && value !== undefined && (
        <FormButton data-variant="quiet" data-refocus onClick={() => onChange(null)}>
          {strings.clearAnswer}
        </FormButton>
      )}
    </div>
  )
}
