import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import 'frontoffice/styles.css'
import './base.css'
import { Playground } from './playground.tsx'

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Playground />
  </StrictMode>,
)
