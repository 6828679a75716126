import { type ReactElement, useEffect, useState, useSyncExternalStore } from 'react'
import { examples } from '../examples/catalogue.ts'
import { Icon } from './icon.tsx'
import logo from './logo.svg'
import { ModelPicker } from './model-picker.tsx'
import { Navigation, ThemeButton } from './navigation.tsx'
import { useModel } from './use-model.ts'
import { Workbench } from './workbench.tsx'
import './layout.css'

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

export function Playground(): ReactElement {
  const hash = useSyncExternalStore(onHashChange, () => location.hash)
  const example = examples.find(({ id }) => `#${id}` === hash) ?? examples[0]
  const [model, choose] = useModel()
  // Open at first only where it leaves room for a chat and its form, side by side.
  const [isInspecting, setInspecting] = useState(() => innerWidth >= 1400)
  useEffect(() => {
    document.title = `${example.title} · frontoffice`
  }, [example])

  return (
    <div className="playground">
      <header className="top-bar">
        <button type="button" className="button skip" onClick={() => document.querySelector('main')?.focus()}>
          Skip to the example
        </button>
        <button type="button" className="button quiet menu-button" popoverTarget="examples" aria-label="Examples">
          <Icon name="menu" />
        </button>
        <a className="brand" href={`#${examples[0].id}`}>
          <img src={logo} alt="" width={26} height={26} />
          <b>frontoffice</b>
        </a>
        <p className="tagline">Assistants that get a job done</p>
        <ModelPicker model={model} onChoose={choose} />
        <ThemeButton />
      </header>
      <Navigation current={example} />
      <Workbench
        key={example.id}
        example={example}
        model={model}
        onChoose={choose}
        isInspecting={isInspecting}
        onInspect={setInspecting}
      />
    </div>
  )
}
