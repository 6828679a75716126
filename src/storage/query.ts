import { AgentError } from '../core/error.ts'
import {
  type ConversationQuery,
  type ConversationSummary,
  DEFAULT_SCOPE,
  type MemoryStats,
} from '../core/memory/memory.ts'

/** A query with its default scope and offset filled in, and its dates in milliseconds. Plain JSON. */
export interface CheckedQuery extends ConversationQuery {
  scope: string
  startDate?: number
  endDate?: number
  offset: number
}

export function checkQuery(query: ConversationQuery = {}): CheckedQuery {
  const refuse = (name: keyof ConversationQuery, expected: string): never => {
    throw new AgentError('invalid-input', `The query's ${name} must be ${expected}, not ${query[name]}.`)
  }
  const time = (name: 'startDate' | 'endDate'): number | undefined => {
    const date = query[name]
    if (date === undefined) return
    const ms = new Date(date).getTime()
    return Number.isNaN(ms) ? refuse(name, 'a date, milliseconds since 1970 or an ISO 8601 string') : ms
  }
  const count = (name: 'limit' | 'offset'): number | undefined => {
    const value = query[name]
    if (value === undefined || (name === 'limit' && value === Infinity)) return
    return Number.isSafeInteger(value) && value >= 0 ? value : refuse(name, 'a whole number, 0 or more')
  }
  return {
    ...query,
    scope: query.scope ?? DEFAULT_SCOPE,
    startDate: time('startDate'),
    endDate: time('endDate'),
    limit: count('limit'),
    offset: count('offset') ?? 0,
  }
}

/** Answers a query from all the summaries of its scope. */
export const select = (
  summaries: ConversationSummary[],
  { agentType, agentName, startDate = -Infinity, endDate = Infinity, limit = Infinity, offset }: CheckedQuery,
): ConversationSummary[] =>
  summaries
    .filter(
      (summary) =>
        summary.agentType === (agentType ?? summary.agentType) &&
        summary.agentName === (agentName ?? summary.agentName) &&
        summary.updatedAt >= startDate &&
        summary.updatedAt <= endDate,
    )
    .sort((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? 1 : -1))
    .slice(offset, offset + limit)

export const statsOf = (summaries: ConversationSummary[]): MemoryStats =>
  summaries.reduce<MemoryStats>(
    ({ conversations, messages, oldest = Infinity, newest = -Infinity }, summary) => ({
      conversations: conversations + 1,
      messages: messages + summary.messageCount,
      oldest: Math.min(oldest, summary.createdAt),
      newest: Math.max(newest, summary.updatedAt),
    }),
    { conversations: 0, messages: 0 },
  )
