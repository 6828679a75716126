import { AgentChat, useBot, useSkill } from 'frontoffice'
import type { ChangeEvent, ReactElement } from 'react'
import { converter, transformer } from './bot.ts'
import './files.css'

export function App(): ReactElement {
  const { bot } = useBot({ id: 'files', ...converter })
  const { state } = useSkill(bot, transformer)

  async function open({
    target,
  }: ChangeEvent<HTMLInputElement>): Promise<void> {
    const source = await target.files?.[0]?.text()
    if (!source) return
    // This also reopens a form that was done.
    await bot.setSkill(transformer, {
      state: { source, result: null },
    })
  }

  return (
    <>
      <div className="toolbar">
        <input
          type="file"
          aria-label="Open a file"
          onChange={open}
        />
        {state.result && (
          <a
            className="button"
            download={`result.${state.format ?? 'txt'}`}
            href={`data:text/plain;charset=utf-8,${encodeURIComponent(state.result)}`}
          >
            Download
          </a>
        )}
      </div>
      <AgentChat bot={bot} className="transformer" />
    </>
  )
}
