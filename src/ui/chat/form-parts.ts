export { FormProgress } from '../form/form-progress.tsx'
export { StateForm } from '../form/state-form.tsx'
