import { type ReactElement, useEffect, useState } from 'react'
import { lazyModule } from '../lazy-module.ts'
import { ChoiceControl, ChoicesControl } from './choice-controls.tsx'
import type { ControlProps } from './context.ts'
import { useFormStrings } from './strings.ts'

const useComboboxModule = /* @__PURE__ */ lazyModule(() => import('./combobox.tsx'))

/** The combobox, which loads lazily. Until then, and on a server, a box of the same size shows the value. */
export function SearchControl(props: ControlProps): ReactElement {
  const { field, value, inputProps, labelOf, loadLabels } = props
  const loaded = useComboboxModule()
  const strings = useFormStrings()
  const [hasFocus, setFocus] = useState(false)
  useEffect(loadLabels, [loadLabels])

  if (loaded) return <loaded.Combobox {...props} strings={strings} takesFocus={hasFocus} />
  if (loaded === null && field.options) return field.item ? <ChoicesControl {...props} /> : <ChoiceControl {...props} />
  const labels = [value ?? []].flat().map(labelOf)
  return (
    <input
      {...inputProps}
      className="fo-input"
      readOnly
      value={labels.join(', ')}
      placeholder={loaded === null ? strings.searchFailed : undefined}
      onFocus={() => setFocus(true)}
      onBlur={() => setFocus(false)}
    />
  )
}
