import { type DOMAttributes, type MouseEvent, type ReactElement, type RefObject, useEffect, useRef } from 'react'
import { type Field, isNeeded } from '../../core/form/schema/field.ts'
import type { FieldState } from '../../core/form/state/field-state.ts'
import { FormButton } from '../buttons.tsx'
import { Icon } from '../icons.tsx'
import { isComposing } from '../is-composing.ts'
import { type ControlProps, type InputProps, idOf, useFormConfig } from './context.ts'
import { focusIn } from './focus.ts'
import { displayText, issueText } from './format.ts'
import { useFormStrings } from './strings.ts'

const LOCK = 'M6 11h12v9H6zm2.5 0V8a3.5 3.5 0 0 1 7 0v3'
const SPARK = 'm12 4 2.2 5.8L20 12l-5.8 2.2L12 20l-2.2-5.8L4 12l5.8-2.2z'
const UNDO = 'm9 5-4 4 4 4M5 9h9a5 5 0 0 1 0 10h-3'

const isOptional = (field: Field): boolean => !isNeeded(field) && field.default === undefined

interface FieldFrameProps {
  state: FieldState
  children(props: ControlProps): ReactElement
  title: string
  /** Whether the field is in a list, which tracks the focus for all its cells. */
  isCell?: boolean
  /** Whether the control shows the errors of its own cells. */
  hasCells?: boolean
}

function useFocusTracking(
  state: FieldState,
  body: RefObject<HTMLElement | null>,
  isCell?: boolean,
): DOMAttributes<Element> {
  const { isLocked, onFocus, onBlur } = state
  const hasFocus = useRef(false)
  // A control that is removed or disabled while it has focus fires no blur.
  useEffect(() => {
    if (isLocked) return
    return () => {
      if (hasFocus.current && !body.current?.querySelector(':focus:enabled')) onBlur()
    }
  }, [body, isLocked, onBlur])

  function focus(): void {
    hasFocus.current = true
    onFocus()
  }
  // WebKit fires `focus` for a date or time input, but not the `focusin` that React listens to.
  useEffect(() => {
    const element = isCell ? null : body.current
    element?.addEventListener('focus', focus, true)
    return () => element?.removeEventListener('focus', focus, true)
  })

  if (isCell) return {}
  return {
    // React also reports the focus in a control's portal.
    onFocus: focus,
    onBlur() {
      hasFocus.current = false
      onBlur()
    },
    onKeyDown(event) {
      if (event.key === 'Enter' && !isComposing(event) && event.target instanceof HTMLInputElement) state.commit()
    },
  }
}

const renderError = (id: string, text: string): ReactElement => (
  <div id={`${id}:error`} className="fo-field-error">
    {text}
  </div>
)

/** All of a field but its control: label, marks, hint, error and suggestion. */
export function FieldFrame({ state, children, title, isCell, hasCells }: FieldFrameProps): ReactElement {
  const { path, field, issues, suggestion, setBy, isLocked, isStreaming } = state
  const strings = useFormStrings()
  const config = useFormConfig()
  const body = useRef<HTMLDivElement>(null)
  const focusHandlers = useFocusTracking(state, body, isCell)
  const id = idOf(config, path)
  const labelId = `${id}:label`
  const issue = issues.find((own) => !hasCells || own.path === path)
  const hint = [
    field.description,
    field.personHint,
    field.isPrivate && !(isCell && !field.key) && strings.privateHint,
  ].filter(Boolean)
  const canUndo = state.canUndo && !isLocked
  const author = isStreaming ? 'model' : setBy
  const button = { 'aria-describedby': labelId, 'data-refocus': true }
  const inputProps: InputProps = {
    id,
    'aria-labelledby': labelId,
    'aria-describedby': [issue && `${id}:error`, hint[0] && `${id}:hint`].filter(Boolean).join(' ') || undefined,
    'aria-invalid': issue && true,
    // A group of controls cannot be marked as required.
    'aria-required': (state.isNeeded && !field.item) || undefined,
  }

  /** A `data-refocus` button unmounts when clicked, so the control takes over its focus. */
  function refocus({ target }: MouseEvent): void {
    if ((target as Element).closest('[data-refocus]') === document.activeElement) focusIn(body.current)
  }

  return (
    <div
      className="fo-field"
      data-path={path}
      data-kind={field.kind}
      data-set-by={author}
      data-state={isStreaming ? 'streaming' : issue && 'invalid'}
      onClickCapture={refocus}
    >
      <div className="fo-field-head" data-undo={canUndo}>
        <label id={labelId} htmlFor={id}>
          {title}
        </label>
        {field.isPrivate && (
          <span className="fo-field-mark">
            <Icon d={LOCK} />
            {strings.privateField}
          </span>
        )}
        {isOptional(field) && <span className="fo-field-mark">{strings.optional}</span>}
        <span className="fo-field-mark fo-field-author">
          {author === 'model' && <Icon d={SPARK} />}
          {author === 'model' ? strings.setByModel : author === 'person' && strings.setByPerson}
        </span>
      </div>
      <div ref={body} className="fo-field-body" {...focusHandlers}>
        {children({ ...state, inputProps })}
      </div>
      {canUndo && (
        <FormButton {...button} className="fo-icon-button fo-field-undo" aria-label={strings.undo} onClick={state.undo}>
          <Icon d={UNDO} />
        </FormButton>
      )}
      {issue && renderError(id, issueText(issue, strings))}
      {hint[0] && (
        <div id={`${id}:hint`} className="fo-field-note">
          {hint.join(' ')}
        </div>
      )}
      {suggestion !== undefined && !isLocked && (
        <div className="fo-suggestion">
          <div id={`${id}:suggestion`}>
            <span className="fo-field-note">{suggestion === null ? strings.suggestedClearing : strings.suggested}</span>{' '}
            <bdi>{displayText({ ...state, value: suggestion }, strings, config)}</bdi>
          </div>
          <FormButton {...button} aria-describedby={`${labelId} ${id}:suggestion`} onClick={state.accept}>
            {strings.acceptSuggestion}
          </FormButton>
          <FormButton {...button} data-variant="quiet" onClick={state.dismiss}>
            {strings.dismissSuggestion}
          </FormButton>
        </div>
      )}
    </div>
  )
}

interface GroupProps {
  field: Field
  path: string
  title: string
  error?: string
  children: ReactElement[]
}

export function Group({ field, path, title, error, children }: GroupProps): ReactElement {
  const id = idOf(useFormConfig(), path)
  const strings = useFormStrings()
  const hint = [field.description, field.personHint].filter(Boolean).join(' ')
  return (
    <fieldset
      className="fo-form-group"
      data-path={path}
      data-state={error && 'invalid'}
      aria-labelledby={`${id}:label`}
      aria-describedby={error && `${id}:error`}
    >
      <legend>
        <span>
          <span id={`${id}:label`}>{title}</span>
          {isOptional(field) && <span className="fo-field-mark">{strings.optional}</span>}
        </span>
      </legend>
      {hint && <div className="fo-field-note">{hint}</div>}
      {children}
      {error && renderError(id, error)}
    </fieldset>
  )
}
