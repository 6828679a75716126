import { type DragEvent, type ReactElement, useRef } from 'react'
import type { FileInfo } from '../../core/form/files/file-value.ts'
import { FormButton } from '../buttons.tsx'
import { CLOSE, FILE, Icon, UPLOAD } from '../icons.tsx'
import { type ControlProps, useFormConfig } from './context.ts'
import { useFormStrings } from './strings.ts'

function formatSize(bytes: number, locale: string | undefined): string {
  const [unit, size] = bytes < 1e6 ? ['kilobyte', Math.ceil(bytes / 1e3)] : ['megabyte', bytes / 1e6]
  return size.toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 })
}

/** One file, or a list of files. They can be chosen, or dropped on the control. */
export function FileControl({
  field,
  value,
  inputProps,
  isLocked,
  issues,
  path,
  onChange,
  commit,
}: ControlProps): ReactElement {
  const strings = useFormStrings()
  const { locale, isInBrowser } = useFormConfig()
  const input = useRef<HTMLInputElement>(null)
  const control = useRef<HTMLDivElement>(null)
  const isList = !!field.item
  const files = [value].flat().filter(Boolean) as FileInfo[]
  const { 'aria-required': isRequired, ...buttonProps } = inputProps

  function change(next: FileInfo[]): void {
    onChange(isList ? next : next[0])
    commit()
  }
  function add(chosen: FileList | null): void {
    if (chosen?.length && !isLocked) change(isList ? [...files, ...chosen] : [...chosen])
  }
  function remove(index: number): void {
    control.current?.querySelector<HTMLElement>(':scope > button')?.focus()
    change(files.filter((_, other) => other !== index))
  }
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    // This also keeps the chat from attaching the file, which would show a private one to the model.
    event.preventDefault()
    if (event.type === 'drop') add(event.dataTransfer.files)
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same
    <div ref={control} className="fo-form-files" onDragOver={onDrag} onDrop={onDrag}>
      {files.map(({ name, size }, index) => (
        <div
          key={index}
          className="fo-form-file"
          data-invalid={issues.some((issue) => issue.path === (isList ? `${path}.${index}` : path)) || undefined}
        >
          <Icon d={FILE} />
          <bdi title={name}>{name}</bdi>
          <span className="fo-field-note">{isInBrowser && size >= 0 && formatSize(size, locale)}</span>
          <FormButton
            className="fo-icon-button"
            aria-label={strings.removeChoice(name)}
            // The next file moves up under the pointer, and must not get the second half of a double click.
            onClick={({ detail }) => detail < 2 && remove(index)}
          >
            <Icon d={CLOSE} />
          </FormButton>
        </div>
      ))}
      <FormButton
        {...buttonProps}
        aria-labelledby={`${inputProps['aria-labelledby']} ${inputProps.id}:action`}
        onClick={() => input.current?.click()}
      >
        <Icon d={UPLOAD} />
        <span id={`${inputProps.id}:action`}>
          {isList ? strings.addFiles : files.length ? strings.replaceFile : strings.chooseFile}
        </span>
      </FormButton>
      <input
        ref={input}
        type="file"
        style={{ display: 'none' }}
        accept={(field.item ?? field).accept}
        multiple={isList}
        onChange={({ target }) => {
          add(target.files)
          // Without this, choosing the same file again would fire no change event.
          target.value = ''
        }}
      />
    </div>
  )
}
