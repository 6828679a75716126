import { AgentError } from './error.ts'
import { isRecord } from './plain-data.ts'

/** What people who come from Sprucebot LLM or OfficeLLM will try first. */
const OUR_WORD_FOR: Record<string, string> = {
  callbacks: 'tools',
  toolImplementations: 'tools',
  useThisWhenever: 'description',
  cb: 'run',
  execute: 'run',
  messageMemoryLimit: 'contextWindow',
  provider: 'adapter',
}

/** Throws a set-up error that names the place and the fix. */
export function demand(condition: unknown, where: string, fix: string): asserts condition {
  if (!condition) throw new AgentError('invalid-setup', `${where}: ${fix}`)
}

/** `known` lists the option names: one that ends in `!` is required text, and one that ends in `#` is a count. */
export function checkOptions(where: string, options: unknown, known: string): void {
  demand(isRecord(options), where, 'pass an object of options.')
  const names = known.split(/\W+/).filter(Boolean)
  for (const name of Object.keys(options))
    demand(
      names.includes(name),
      where,
      `there is no option "${name}". Use ${names.includes(OUR_WORD_FOR[name] as string) ? `"${OUR_WORD_FOR[name]}"` : `one of: ${names.join(', ')}`}.`,
    )
  for (const [, name, mark] of known.matchAll(/(\w+)([!#])/g)) {
    const value = options[name as string]
    if (mark === '!') demand(typeof value === 'string' && value.trim(), where, `give "${name}" some text.`)
    else
      demand(
        value === undefined || (Number.isInteger(value) && (value as number) > 0),
        where,
        `"${name}" must be a whole number above 0.`,
      )
  }
}

export function checkAdapter(where: string, adapter: unknown): void {
  demand(
    typeof (adapter as { stream?: unknown } | undefined)?.stream === 'function',
    where,
    `pass an "adapter", such as proxyAdapter({ url: '/api/chat' }).`,
  )
}
