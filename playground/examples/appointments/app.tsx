import { AgentChat, type ToolViewProps } from 'frontoffice'
import type { ReactElement } from 'react'
import { dentist, FREE_TIMES } from './bot.ts'
import './picker.css'

type PickerProps = ToolViewProps<{ day: string }, string>

function TimePicker(props: PickerProps): ReactElement {
  const { input, call, isWaiting, answer, deny } = props
  const day = new Date(`${input.day}T12:00`)
  return (
    <fieldset className="picker" disabled={!isWaiting}>
      <legend>
        {day.toLocaleDateString([], { dateStyle: 'full' })}
      </legend>
      {FREE_TIMES.map((time) => (
        <button
          key={time}
          type="button"
          aria-pressed={!!call.result?.includes(time)}
          onClick={() => answer(time)}
        >
          {time}
        </button>
      ))}
      <button type="button" onClick={() => deny('None suits.')}>
        None of these
      </button>
    </fieldset>
  )
}

export function App(): ReactElement {
  return (
    <AgentChat
      id="appointments"
      {...dentist}
      toolViews={{ pickTime: TimePicker }}
    />
  )
}
