import {
  type ComponentType,
  type MouseEvent,
  memo,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react'
import type { FieldKind } from '../../core/form/schema/field.ts'
import type { FieldState } from '../../core/form/state/field-state.ts'
import { FormButton } from '../buttons.tsx'
import { Icon } from '../icons.tsx'
import { BooleanControl, ChoiceControl, ChoicesControl } from './choice-controls.tsx'
import { type ControlProps, useFormConfig } from './context.ts'
import { FieldFrame, Group } from './field-frame.tsx'
import { FileControl } from './file-control.tsx'
import { focusIn } from './focus.ts'
import { issueText } from './format.ts'
import { RowGroups } from './row-groups.tsx'
import { SearchControl } from './search-control.tsx'
import { useFormStrings } from './strings.ts'
import { TextControl } from './text-control.tsx'

const CONTROLS: Partial<Record<FieldKind, ComponentType<BuiltInProps>>> = {
  choice: ChoiceControl,
  choices: ChoicesControl,
  boolean: BooleanControl,
  file: FileControl,
  list: ListControl,
}

interface FieldProps {
  state: FieldState
  /** The dotted name without row numbers. */
  name: string
  title: string
  isCell?: boolean
}

type BuiltInProps = ControlProps & Pick<FieldProps, 'name' | 'title'>

/** Calls the app's control as a function, so that an inline control keeps its focus and state across renders. */
function CustomControl({
  control: Control,
  ...props
}: ControlProps & { control: ComponentType<ControlProps> }): ReactNode {
  const isPlain = typeof Control === 'function' && !Control.prototype?.render
  return isPlain ? (Control as (props: ControlProps) => ReactNode)(props) : <Control {...props} />
}

function FieldOrRow({ state, name, title, isCell }: FieldProps): ReactElement {
  const { components = {} } = useFormConfig()
  const strings = useFormStrings()
  const { field, path, issues } = state
  if (field.fields) {
    const issue = issues.find((own) => own.path === path)
    return (
      <Group field={field} path={path} title={title} error={issue && issueText(issue, strings)}>
        {state.getCells().map((cell) => (
          <Cell key={cell.path} state={cell} name={`${name}.${cell.field.key}`} title={cell.field.title} isCell />
        ))}
      </Group>
    )
  }
  const isFileList = field.item?.kind === 'file' && !components.file
  const key = [name, field.kind].find((candidate) => Object.hasOwn(components, candidate) && components[candidate])
  const custom = key && components[key]
  const Control = field.isSearchable ? SearchControl : (CONTROLS[isFileList ? 'file' : field.kind] ?? TextControl)
  return (
    <FieldFrame state={state} title={title} isCell={isCell} hasCells={!custom && !isFileList && field.kind === 'list'}>
      {(props) =>
        custom ? (
          // The source text is the key, so that a different control, with different hooks, remounts.
          <CustomControl key={`${custom}`} {...props} control={custom} />
        ) : (
          <Control {...props} name={name} title={title} />
        )
      }
    </FieldFrame>
  )
}

export const FormField = /* @__PURE__ */ memo(FieldOrRow)

const SHOWN = ['value', 'labels', 'issues', 'isNeeded', 'isLocked', 'isStreaming'] as const

/** A cell's state object is new whenever its list changes, so cells are compared by the values that they show. */
const Cell = /* @__PURE__ */ memo(
  FieldOrRow,
  ({ state: before, title }, after) =>
    title === after.title &&
    before.field === after.state.field &&
    before.onChangeAt === after.state.onChangeAt &&
    SHOWN.every(
      (key) => before[key] === after.state[key] || JSON.stringify(before[key]) === JSON.stringify(after.state[key]),
    ),
)

function ListControl({ inputProps, name, title, ...state }: BuiltInProps): ReactElement {
  const { field, path, issues, isStreaming, onChange, commit } = state
  const strings = useFormStrings()
  const list = useRef<HTMLFieldSetElement>(null)
  const cells = state.getCells()
  const rows = cells.map(({ value }) => value ?? null)
  /** What gets the focus at the next render. */
  const focusing = useRef<'last row' | 'add button'>(undefined)
  const [added, setAdded] = useState<number>()
  const firstWrong = issues.find((issue) => issue.path !== path)?.path.slice(path.length + 1)

  useEffect(() => {
    const button = list.current?.lastElementChild
    const before = button?.previousElementSibling
    const lastRow = before?.matches('details') ? before.lastElementChild?.lastElementChild : before
    if (focusing.current) focusIn(focusing.current === 'last row' ? lastRow : button)
    focusing.current = undefined
  })

  function add(): void {
    focusing.current = 'last row'
    setAdded(rows.length)
    onChange([...rows, field.item?.fields ? {} : null])
  }

  function remove(event: MouseEvent, index: number): void {
    // The next row moves up under the pointer, and must not get the second half of a double click.
    if (event.detail > 1) return
    // Rows are keyed by index, so a cell that kept the focus would now belong to another row.
    if (list.current?.contains(document.activeElement)) focusing.current = 'add button'
    onChange(rows.filter((_, other) => other !== index))
    commit()
  }

  function renderRow(index: number): ReactElement {
    const cell = cells[index] as FieldState
    return (
      <div key={cell.path} className="fo-form-row">
        <Cell state={cell} name={name} title={strings.rowTitle(cell.field.title || title, index + 1)} isCell />
        <FormButton
          className="fo-icon-button"
          aria-label={strings.removeRow}
          aria-describedby={`${inputProps.id}.${index}:label`}
          disabled={isStreaming}
          onClick={(event) => remove(event, index)}
        >
          <Icon d="m7 7 10 10M17 7 7 17" />
        </FormButton>
      </div>
    )
  }

  return (
    <fieldset {...inputProps} ref={list} className="fo-form-list">
      <RowGroups count={cells.length} revealed={[added, Number.parseInt(firstWrong ?? '', 10)]} renderRow={renderRow} />
      <FormButton
        aria-describedby={inputProps['aria-labelledby']}
        data-variant="quiet"
        disabled={isStreaming || rows.length >= (field.meta.maxItems as number)}
        onClick={add}
      >
        <Icon d="M12 6v12M6 12h12" />
        {strings.addRow}
      </FormButton>
    </fieldset>
  )
}
