import { act, render } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { StateForm } from 'frontoffice'
import { StrictMode } from 'react'
import { filling } from '../../core/form/support.ts'

export const user = userEvent.setup({ delay: null })

/** A bot's form on the page. */
export function show(stateSchema, { props, ...options } = {}) {
  const job = filling(stateSchema, options)
  const page = render(<StateForm bot={job.bot} {...props} />, { wrapper: StrictMode })
  return { ...job, page, model: (state) => act(() => job.model(state)) }
}

export const announcements = () => [...document.querySelectorAll('[aria-live] > *')].map((line) => line.textContent)

export const fieldOf = (control) => control.closest('.fo-field')
