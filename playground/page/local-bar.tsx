import type { LocalModel } from 'frontoffice/local'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'

const inMegabytes = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`

/** Shows the model in this tab on its way, and is gone once it is ready. */
export function LocalBar({ model, onCancel }: { model: LocalModel; onCancel(): void }): ReactElement | null {
  const { progress, error } = useStore(model.store)
  if (!progress && !error) return null
  const { stage, done = 0, total = 0 } = progress ?? {}
  const words =
    stage === 'downloading'
      ? `Downloading: ${inMegabytes(done)}${total ? ` of ${inMegabytes(total)}` : ''}`
      : 'Starting…'
  return (
    <section className="model-bar demo-bar" aria-label="Model in this tab">
      <p>
        <b>Model in this tab</b> {error ? 'Not running.' : words}
      </p>
      <div>
        {error ? (
          <span role="alert">{error.message}</span>
        ) : (
          <progress aria-label={words} value={total ? done / total : undefined} />
        )}
        {error && (
          <button type="button" onClick={() => model.load().catch(() => {})}>
            Try again
          </button>
        )}
        <button type="button" onClick={onCancel}>
          {error ? 'Back to the demo' : 'Cancel'}
        </button>
      </div>
    </section>
  )
}
