import type { ConversationQuery } from 'frontoffice'
import type { ReactElement } from 'react'

const INPUTS = [
  ['agentName', 'Agent name', 'text'],
  ['limit', 'Limit', 'number'],
  ['offset', 'Offset', 'number'],
  ['startDate', 'From', 'datetime-local'],
  ['endDate', 'Until', 'datetime-local'],
]

function queryOf(form: HTMLFormElement): ConversationQuery {
  const filled = [...new FormData(form)].filter(
    ([, value]) => value,
  )
  return Object.fromEntries(
    filled.map(([name, value]) => [
      name,
      name === 'limit' || name === 'offset'
        ? Number(value)
        : value,
    ]),
  )
}

export function Filters(props: {
  onChange(query: ConversationQuery): void
}): ReactElement {
  return (
    <form
      onChange={({ currentTarget }) =>
        props.onChange(queryOf(currentTarget))
      }
    >
      <label>
        Agent type
        <select name="agentType">
          <option value="">any</option>
          <option>bot</option>
          <option>manager</option>
          <option>worker</option>
        </select>
      </label>
      {INPUTS.map(([name, label, type]) => (
        <label key={name}>
          {label}
          <input name={name} type={type} />
        </label>
      ))}
    </form>
  )
}
