import { schemaSupport } from '../form/form.ts'
import { installSchemaSupport } from '../form/rules.ts'
import { checkTools } from '../loop/tool.ts'
import type { InputOf, Schema } from '../model/schema.ts'
import { checkOptions, demand } from '../setup.ts'
import type { Skill, SkillOptions } from './contract.ts'
import { BUILT_IN_TOOLS, resolveTools } from './options.ts'

/** Checks a job and freezes it. It holds no conversation's state, so it is safe at module level. */
export function defineSkill<S extends Schema | undefined = undefined>(options: SkillOptions<S>): Skill<InputOf<S>> {
  const where = `defineSkill("${options?.name}")`
  checkOptions(
    where,
    options,
    'name! yourJobIfYouChooseToAcceptItIs! weAreDoneWhen pleaseKeepInMindThat stateSchema state tools model onDone',
  )
  const { pleaseKeepInMindThat = [], onDone } = options
  demand(Array.isArray(pleaseKeepInMindThat), where, '"pleaseKeepInMindThat" must be an array of sentences.')
  demand(!onDone || typeof onDone === 'function', where, '"onDone" must be a function.')
  installSchemaSupport()
  schemaSupport.check?.(where, options as Skill)
  const tools = resolveTools(options.tools)
  checkTools(where, tools, BUILT_IN_TOOLS)
  return Object.freeze({ ...options, tools: Object.freeze({ ...tools }) }) as Skill<InputOf<S>>
}
