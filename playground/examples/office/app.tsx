import { OfficeView, useOffice } from 'frontoffice'
import type { ReactElement } from 'react'
import { research } from './office.ts'

export function App(): ReactElement {
  const { office, executeTask } = useOffice(research)

  function ask(data: FormData): void {
    const question = `${data.get('question')}`
    void executeTask({ title: question, description: question })
  }

  return (
    <>
      <form className="toolbar" action={ask}>
        <input
          name="question"
          aria-label="Question"
          placeholder="Ask about the bike hire"
          autoComplete="off"
          required
        />
        <button type="submit" className="button">
          Research
        </button>
      </form>
      <OfficeView office={office} />
    </>
  )
}
