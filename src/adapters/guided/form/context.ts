import type { ModelField, ModelForm } from '../../../core/model/model-form.ts'
import type { Readers } from '../../../core/reading/reading.ts'
import type { Model } from '../model.ts'
import type { GuidedPhrases } from '../phrases.ts'
import type { GuidedTurn } from '../turn.ts'

/** All that one guided response about a form goes by. */
export interface FormContext {
  model: Model
  form: ModelForm
  turn: GuidedTurn
  phrases: GuidedPhrases
  readers: Readers
  /** The fields that take their values from what is said. */
  fields: ModelField[]
  /** The stems of the words that describe the job, and of those that describe it or its fields. */
  topic: ReadonlySet<string>
  jobWords: ReadonlySet<string>
  /** The results of the last turn's tools, which the last reply passed on. */
  offered: string
  /** Whether the person attached images that the model cannot see. */
  isBlind: boolean
}
