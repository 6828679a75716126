// A server component, so that the package's own 'use client' lines are put to the test.
import { AgentProvider } from 'frontoffice'
import { App } from '../booking.jsx'
import { ModelFile } from '../model-file.jsx'

export default function Page() {
  return (
    <AgentProvider scope="ann">
      <App />
      <ModelFile />
    </AgentProvider>
  )
}
