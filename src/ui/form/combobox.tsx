import { type UseComboboxState, type UseComboboxStateChangeOptions, useCombobox } from 'downshift'
import { type KeyboardEvent, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { Choice } from '../../core/form/schema/field.ts'
import { useAnnounce } from '../announcer.tsx'
import { FormButton, keepFocus } from '../buttons.tsx'
import { CHECK, CHEVRON, CLOSE, Icon } from '../icons.tsx'
import type { ControlProps } from './context.ts'
import type { FormStrings } from './strings.ts'
import { type Matches, useMatches } from './use-matches.ts'

const MAX_SHOWN = 50

const { InputBlur, InputClick, InputKeyDownEnter, ItemClick } = useCombobox.stateChangeTypes

function statusText({ status, choices }: Matches, text: string, strings: FormStrings): string {
  if (status === 'loading') return strings.searching
  if (status === 'failed') return strings.searchFailed
  if (!choices.length) return text ? strings.noMatches : strings.typeToSearch
  return strings.matches(Math.min(choices.length, MAX_SHOWN), choices.length)
}

interface ComboboxProps extends ControlProps {
  /** Passed in, because a file that this one shared with the form would be one more round trip for every form. */
  strings: FormStrings
  takesFocus: boolean
}

function PickedChoices(props: ComboboxProps & { picked: unknown[] }): ReactElement {
  const { picked, labelOf, onChange, inputProps, strings } = props
  return (
    <ul className="fo-picked" aria-labelledby={inputProps['aria-labelledby']}>
      {picked.map((choice) => (
        <li key={`${choice}`}>
          <bdi>{labelOf(choice)}</bdi>
          <FormButton
            className="fo-icon-button"
            aria-label={strings.removeChoice(labelOf(choice))}
            data-refocus
            onClick={({ detail }) => detail < 2 && onChange(picked.filter((other) => other !== choice))}
          >
            <Icon d={CLOSE} />
          </FormButton>
        </li>
      ))}
    </ul>
  )
}

/** Picks one or several choices of a searchable field. What is typed only searches, and is never the value. */
export function Combobox(props: ComboboxProps): ReactElement {
  const { field, value, labelOf, onChange, inputProps, isLocked, strings, takesFocus } = props
  const announce = useAnnounce()
  const input = useRef<HTMLInputElement>(null)
  const popup = useRef<HTMLDivElement>(null)
  const [typed, setTyped] = useState<string>()
  const [wantsOpen, setOpen] = useState(false)
  /** The option that the person has moved to, in the list as it was then. */
  const [moved, setMoved] = useState<{ index: number; among: Choice[] }>()
  const isOpen = wantsOpen && !isLocked
  const text = typed?.trim() ?? ''
  const matches = useMatches(props, text, isOpen)
  const { status, choices } = matches
  const shown = choices.slice(0, MAX_SHOWN)
  const isMultiple = field.kind === 'choices'
  const picked: unknown[] = [value ?? []].flat()
  const hasMoved = moved?.among === choices
  // Enter must never pick a match for an earlier text.
  const bestIndex = text && status === 'ready' && shown.length ? 0 : -1
  const highlightedIndex = hasMoved ? moved.index : bestIndex
  const message = statusText(matches, text, strings)

  function close(): void {
    setOpen(false)
    setTyped(undefined)
    setMoved(undefined)
  }

  function pick(choice: Choice): void {
    const others = picked.filter((other) => other !== choice.value)
    if (!isMultiple) onChange(choice.value)
    else onChange(others.length < picked.length ? others : [...picked, choice.value])
  }

  /** Leaving keeps a label that was typed in full, and empties the field if its text was deleted. */
  function keepTyped(): void {
    const isTyped = ({ label }: Choice): boolean => !label.localeCompare(text, undefined, { sensitivity: 'base' })
    const [choice, other] = text ? shown.filter(isTyped) : []
    if (choice && !other && !picked.includes(choice.value)) pick(choice)
    else if (typed !== undefined && !text && !isMultiple) onChange(null)
  }

  function stateReducer(
    _: UseComboboxState<Choice>,
    { type, changes }: UseComboboxStateChangeOptions<Choice>,
  ): Partial<UseComboboxState<Choice>> {
    // A click in the text moves the caret, and Tab must not pick whichever match happens to be first.
    if (type === InputClick) return { ...changes, isOpen: true, highlightedIndex }
    return type === InputBlur ? { ...changes, selectedItem: null } : changes
  }

  const { getInputProps, getMenuProps, getItemProps } = useCombobox<Choice>({
    id: inputProps.id,
    inputId: inputProps.id,
    labelId: inputProps['aria-labelledby'],
    items: shown,
    itemToString: (choice) => choice?.label ?? '',
    selectedItem: null,
    inputValue: typed ?? (isMultiple || value === undefined ? '' : labelOf(value)),
    isOpen,
    highlightedIndex,
    stateReducer,
    onStateChange({ type, selectedItem, isOpen: opens, highlightedIndex: index }) {
      if (selectedItem && (type === ItemClick || type === InputKeyDownEnter)) pick(selectedItem)
      if (opens === false) return close()
      if (opens) setOpen(true)
      if (index !== undefined && index >= 0) setMoved({ index, among: choices })
    },
  })

  function keyDown(event: KeyboardEvent): void {
    const skipDownshift = (): unknown => Object.assign(event.nativeEvent, { preventDownshiftDefault: true })
    if (event.key === 'Escape' && isOpen) event.stopPropagation()
    // Escape in a closed combobox is for whatever surrounds the form, and Home and End move the caret.
    if ((event.key === 'Escape' && !isOpen) || event.key === 'Home' || event.key === 'End') skipDownshift()
    if (event.key === 'Tab' && isOpen && hasMoved && !isMultiple && shown[moved.index]) {
      pick(shown[moved.index] as Choice)
      close()
    }
    if (event.key !== 'Enter' || !isOpen || highlightedIndex >= 0 || (!text && status !== 'failed')) return
    skipDownshift()
    event.preventDefault()
    if (status === 'failed') matches.retry()
  }

  useLayoutEffect(() => {
    if (takesFocus) input.current?.focus()
  }, [takesFocus])

  useEffect(() => {
    if (!isOpen || status === 'loading') return
    popup.current?.scrollIntoView({ block: 'nearest' })
    announce(message)
  }, [isOpen, status, message, announce])

  const showsMessage = status === 'loading' ? !field.options : !shown.length || shown.length < choices.length
  return (
    <div className="fo-combobox">
      <div className="fo-select">
        <input
          {...getInputProps({
            ...inputProps,
            ref: input,
            onChange({ currentTarget }) {
              setTyped(currentTarget.value)
              setMoved(undefined)
            },
            onKeyDown: keyDown,
            onFocus: ({ currentTarget }) => currentTarget.select(),
            onBlur() {
              keepTyped()
              close()
            },
          })}
          className="fo-input"
          placeholder={(field.meta.placeholder as string | undefined) ?? strings.typeToSearch}
          spellCheck={false}
        />
        <Icon d={CHEVRON} />
        {/* biome-ignore lint/a11y/noStaticElementInteractions: a press on the scrollbar must leave the focus in the input */}
        <div ref={popup} className="fo-combobox-popup" data-state={status} hidden={!isOpen} onMouseDown={keepFocus}>
          <ul
            {...getMenuProps({ 'aria-multiselectable': isMultiple || undefined, tabIndex: -1, hidden: !shown.length })}
          >
            {shown.map((choice, index) => (
              <li
                key={`${choice.value}`}
                {...getItemProps({ item: choice, index, 'aria-selected': picked.includes(choice.value) })}
                data-highlighted={index === highlightedIndex}
              >
                <bdi>{choice.label}</bdi>
                {picked.includes(choice.value) && <Icon d={CHECK} />}
              </li>
            ))}
          </ul>
          {isOpen && showsMessage && (
            <div className="fo-field-note">
              {message}
              {status === 'failed' && (
                <FormButton tabIndex={-1} onClick={matches.retry}>
                  {strings.searchAgain}
                </FormButton>
              )}
            </div>
          )}
        </div>
      </div>
      {isMultiple && picked.length > 0 && <PickedChoices {...props} picked={picked} />}
    </div>
  )
}
