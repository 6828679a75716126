import { AgentError, toAgentError } from '../error.ts'
import { rewind } from '../form/model-update.ts'
import { installSchemaSupport } from '../form/rules.ts'
import type { Conversation, TurnRunner } from '../loop/conversation.ts'
import { runTurn } from '../loop/run-turn.ts'
import { type AssistantMessage, callsOf, taskIndexOf, type UserMessage } from '../model/message.ts'
import { parse } from '../model/parse.ts'
import { createBotAgent } from './bot-agent.ts'
import type { BotParts, Repertoire } from './repertoire.ts'
import { toUserMessage } from './user-message.ts'

/** The part of a bot that deals with the model. Showing a conversation needs none of it. */
export interface Engine {
  run: TurnRunner
  /** Answers a turn afresh: as it was, or with new `text` for the message that began it. */
  replay(messageId: string | undefined, text?: string): Promise<string>
  answer(callId: string, answer: unknown): Promise<boolean>
}

export function createEngine(parts: BotParts, repertoire: Repertoire, conversation: Conversation): Engine {
  installSchemaSupport()
  const { getState, set } = parts.store
  const agent = createBotAgent(parts, repertoire)

  /** Drops a message of the person's and all after it, and puts `replacement` in its place. */
  function rewindTo(index: number, replacement: UserMessage): void {
    const { messages, doubtfulTools, skill } = getState()
    const replies = messages.slice(index).filter((message) => message.role === 'assistant')
    for (const { trace } of replies.toReversed())
      if (trace?.overwritten) rewind(repertoire.targetOf(repertoire.find(trace.skill)), trace.overwritten)

    // What these calls did in the world stays done, though the transcript forgets them. Even a failed one may have acted.
    const started = replies.flatMap(callsOf).filter((call) => call.key && !call.builtIn)
    set({
      messages: [...messages.slice(0, index), replacement],
      doubtfulTools: [...new Set([...doubtfulTools, ...started.map(({ name }) => name)])],
      skill: replies[0]?.trace?.skill ?? skill,
    })
  }

  return {
    run: (turn) => runTurn({ ...turn, agent }),
    async replay(messageId, text) {
      const find = (): number => {
        const { messages } = getState()
        const end = messageId ? messages.findLastIndex(({ id }) => id === messageId) + 1 : messages.length
        const index = text === undefined ? taskIndexOf(messages.slice(0, end)) : end - 1
        if (messages[index]?.role !== 'user')
          throw new AgentError('invalid-input', 'There is no such message of the person’s to go back to.')
        return index
      }
      const asked = getState().messages[find()] as UserMessage
      // An edit is a new turn, with keys of its own. Regenerating keeps the turn, and so its tools' keys.
      const edited = text === undefined ? { ...asked } : await toUserMessage({ text, images: asked.images })
      // It never shows as idle in between, when a subscriber might start a turn of its own in this one's place.
      conversation.stop({ isWorking: true })
      return conversation.resume(() => rewindTo(find(), edited))
    },
    async answer(callId, answer) {
      const reply = getState().messages.at(-1) as AssistantMessage | undefined
      const call = callsOf(reply).find(({ id }) => id === callId)
      const schema = call && agent.toolsFor(reply?.trace?.skill)[call.name]?.answerSchema
      if (schema) await parse(schema, answer).catch((thrown) => Promise.reject(toAgentError(thrown, 'invalid-input')))
      return conversation.decide(callId, { approved: true, answer })
    },
  }
}
