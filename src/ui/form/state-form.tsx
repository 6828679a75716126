import {
  type MouseEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useId,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react'
import type { BotTypes, Skill } from '../../core/bot/contract.ts'
import { allFieldsOf, type Field } from '../../core/form/schema/field.ts'
import type { InputOf, Schema } from '../../core/model/schema.ts'
import { type UseFormOptions, useForm } from '../../react/use-form.ts'
import type { LiveForm } from '../../react/use-live-form.ts'
import { type AnyBot, type UseSkillResult, useSkill } from '../../react/use-skill.ts'
import { useAnnounce } from '../announcer.tsx'
import { FormButton } from '../buttons.tsx'
import { classes, withRef } from '../props.ts'
import { type ForwardedProps, Root, splitProps } from '../root.tsx'
import { useShallowStable } from '../use-shallow-stable.ts'
import { type FieldComponents, FormContext } from './context.ts'
import { FormField } from './field.tsx'
import { Group } from './field-frame.tsx'
import { focusIn, useFormFocus } from './focus.ts'
import { type BotFormProps, Progress } from './progress.tsx'
import { useFormStrings } from './strings.ts'

interface FormUiProps<State = never> extends ForwardedProps {
  id?: string
  /** Replaces controls, by a field's dotted name or by its kind. */
  fields?: NoInfer<FieldComponents<State>>
}

export type StateFormProps<S extends Schema = Schema, Types extends BotTypes = BotTypes, State = never> =
  | (FormUiProps<Types['states'] | State> & { bot: AnyBot<Types>; skill?: Skill<State>; stateSchema?: undefined })
  | (FormUiProps<InputOf<S>> & UseFormOptions<S> & { bot?: undefined })

const subscribeToNothing = (): (() => void) => () => {}

/** Fields of union variants that are not chosen are left out. */
function fieldsIn(form: LiveForm, group: Field, parent: string): ReactElement[] {
  return allFieldsOf(group).flatMap((field) => {
    const path = parent ? `${parent}.${field.key}` : field.key
    const state = form.fields[path]
    if (!field.fields)
      return state?.field === field ? <FormField key={path} state={state} name={path} title={field.title} /> : []
    const children = fieldsIn(form, field, path)
    if (!children.length) return []
    return (
      <Group key={path} field={field} path={path} title={field.title} error={form.errors[path]}>
        {children}
      </Group>
    )
  })
}

/** Scrolls the form, never the page, to the field that the model fills, unless the person is using the form. */
function useScrollToUpdate(element: RefObject<HTMLElement | null>, { fields, lastUpdate }: LiveForm): void {
  const streaming = Object.values(fields).findLast(({ isStreaming }) => isStreaming)?.path
  const path = streaming ?? lastUpdate?.suggested.at(-1) ?? lastUpdate?.saved.at(-1)

  useEffect(() => {
    const form = element.current
    if (!path || !form || form.matches(':focus-within, :hover')) return
    const field = [...form.querySelectorAll<HTMLElement>('[data-path]')].find(({ dataset }) => dataset.path === path)
    const scroller = [form.closest('.fo-state-form'), form.closest('.fo-panel-body')].find(
      (box) => box && box.scrollHeight > box.clientHeight + 1,
    )
    if (!field || !scroller) return
    const { top, bottom } = field.getBoundingClientRect()
    const view = scroller.getBoundingClientRect()
    const foot = form.lastElementChild?.clientHeight ?? 0
    if (top < view.top || bottom > view.bottom - foot) scroller.scrollTop += top - view.top - view.height / 4
  }, [element, path])
}

function FormBody({ form, components }: { form: LiveForm; components?: FieldComponents }): ReactElement | null {
  const { root, locale, isDone, isSubmitting, isInReview, submitError } = form
  const isLocked = isDone || isSubmitting
  const strings = useFormStrings()
  const announce = useAnnounce()
  const element = useRef<HTMLFormElement>(null)
  const id = useId()
  const isInBrowser = useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  )
  const config = useShallowStable({ id, components: useShallowStable(components), locale, isInBrowser })
  const [attempts, setAttempts] = useState(0)
  const failure =
    submitError?.code === 'interrupted'
      ? strings.mayBeSubmitted
      : submitError && strings.submitFailed(submitError.message)
  const problem = failure ?? form.errors['']

  useScrollToUpdate(element, form)
  const focusHandlers = useFormFocus(element, isLocked)
  useEffect(() => {
    if (!attempts) return
    const invalid = element.current?.querySelector('[data-state="invalid"]')
    if (invalid) focusIn(invalid.querySelector('.fo-field-body') ?? invalid)
    else element.current?.querySelector<HTMLElement>('.fo-form-problem')?.focus()
  }, [attempts])

  async function submit({ detail }: MouseEvent): Promise<void> {
    // The second click of a double click must not confirm a warning that the first click brought up.
    if (isLocked || detail > 1) return
    if (await form.submit()) announce(strings.submitted)
    else setAttempts((count) => count + 1)
  }

  if (!root) return null
  const hint = [root.description, root.personHint].filter(Boolean).join(' ')
  return (
    <form
      ref={element}
      className="fo-form"
      data-state={isDone ? 'done' : isSubmitting ? 'submitting' : isInReview ? 'review' : 'open'}
      aria-label={root.title || undefined}
      noValidate
      {...focusHandlers}
      onSubmit={(event) => event.preventDefault()}
    >
      <FormContext.Provider value={config}>
        <fieldset className="fo-fields" disabled={isLocked}>
          {root.title && <legend>{root.title}</legend>}
          {hint && <div className="fo-field-note">{hint}</div>}
          {fieldsIn(form, root, '')}
        </fieldset>
      </FormContext.Provider>
      <div className="fo-form-foot">
        {isInReview && !isLocked && !problem && <div className="fo-form-review">{strings.review}</div>}
        {problem && (
          <div className="fo-form-problem" tabIndex={-1}>
            {problem}
          </div>
        )}
        <Progress form={form} />
        <FormButton data-variant="primary" aria-disabled={isLocked} onClick={submit}>
          {isSubmitting ? strings.submitting : strings.submit}
        </FormButton>
      </div>
    </form>
  )
}

function BotForm({ bot, skill, fields }: BotFormProps & FormUiProps): ReactElement {
  const form = useSkill(bot, skill) as UseSkillResult
  return <FormBody key={form.name} form={form} components={fields} />
}

function StandaloneForm<S extends Schema>({ fields, ...options }: UseFormOptions<S> & FormUiProps): ReactElement {
  return <FormBody form={useForm(options) as unknown as LiveForm} components={fields} />
}

export const StateForm = /* @__PURE__ */ withRef(function StateForm(props: StateFormProps): ReactElement {
  const { className, id, ...rest } = props
  const [root, own] = splitProps(rest, ['onDone', 'onUpdate'])
  const options = own as unknown as FormUiProps & (BotFormProps | UseFormOptions<Schema>)
  return (
    <Root {...root} className={classes('fo-state-form', className)} id={id}>
      {'bot' in options ? <BotForm {...options} /> : <StandaloneForm {...options} />}
    </Root>
  )
})
