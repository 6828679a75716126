import type { MessageCreateParamsStreaming } from '@anthropic-ai/sdk/resources/messages'
import type { ReasoningEffort } from '../provider/options.ts'
import type { Settings } from '../provider/wire.ts'

export type Thinking = boolean | { budgetTokens: number }

export const MIN_BUDGET = 1024
export const DEFAULT_MAX_TOKENS = 32_000

const BUDGETS: Partial<Record<ReasoningEffort, number>> = { minimal: MIN_BUDGET, low: 2048, medium: 8192 }

/** A name without a version, such as a gateway's alias, is taken for a recent model. */
function versionOf(model: string): number {
  const [, major = '5', minor = '0'] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? []
  return Number(`${major}.${minor}`)
}

/** Says `thinking` and the effort in the terms of the model's generation. */
export function thinkingOf(
  option: Thinking | undefined,
  { model, reasoningEffort, maxTokens = DEFAULT_MAX_TOKENS, without }: Settings,
  isInUnsignedTurn: boolean,
): Pick<MessageCreateParamsStreaming, 'thinking' | 'output_config'> {
  const version = versionOf(model)
  const effort = without.has('reasoningEffort') ? undefined : reasoningEffort
  // These think unasked, and their remarks between tools stay blank unless a summary is requested.
  const thinksAnyway = version >= 5.5 && !model.includes('haiku')
  const isWanted = effort === 'none' ? false : option === undefined ? !!effort || thinksAnyway || undefined : !!option
  const mayAsk = isWanted !== undefined && !without.has('thinking')

  if (version >= 4.6) {
    const thinking = isWanted ? ({ type: 'adaptive', display: 'summarized' } as const) : ({ type: 'disabled' } as const)
    return {
      thinking: mayAsk ? thinking : undefined,
      output_config: effort && { effort: effort === 'none' || effort === 'minimal' ? 'low' : effort },
    }
  }
  const share = Math.min(BUDGETS[effort ?? 'medium'] ?? 16_000, Math.floor(maxTokens / 2))
  const budget = typeof option === 'object' ? option.budgetTokens : Math.max(share, MIN_BUDGET)
  // With a budget, a turn that began without thinking must end without it.
  const canThink = mayAsk && isWanted && budget < maxTokens && !isInUnsignedTurn
  return { thinking: canThink ? { type: 'enabled', budget_tokens: budget } : undefined }
}
