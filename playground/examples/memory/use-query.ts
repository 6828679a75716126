import {
  type ConversationQuery,
  type ConversationSummary,
  indexedDbMemory,
  type MemoryStats,
} from 'frontoffice/core'
import { useEffect, useState } from 'react'

// The store that the hooks save to by default.
const memory = indexedDbMemory()

interface Answer {
  rows?: ConversationSummary[]
  stats?: MemoryStats
  error?: Error
}

export function useQuery(query: ConversationQuery): Answer {
  const [answer, setAnswer] = useState<Answer>({})
  useEffect(() => {
    const read = (): Promise<void> =>
      Promise.all([
        memory.queryConversations(query),
        memory.getStats(),
      ]).then(
        ([rows, stats]) => setAnswer({ rows, stats }),
        (error) => setAnswer({ error }),
      )
    void read()
    // Hears other tabs as well.
    return memory.subscribe?.('default', read)
  }, [query])
  return answer
}
