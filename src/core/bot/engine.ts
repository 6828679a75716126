import { toAgentError } from '../error.ts'
import type { Agent } from '../loop/agent.ts'
import { emptyInbox } from '../loop/inbox.ts'
import { withServerTools } from '../loop/server-tools.ts'
import { toModelTools } from '../loop/to-model-tools.ts'
import type { AppContext } from '../loop/tool.ts'
import { CONTEXT_RULE, today } from '../model/context-notes.ts'
import type { RequestSetup } from '../model/request.ts'
import { parse } from '../model/schema.ts'
import { CITING_RULE, hasSources } from '../model/sources.ts'
import { excerpt } from '../model/to-model-messages.ts'
import { callsOf, type Facts, type StoredReply } from '../model/transcript.ts'
import { assertOption } from '../options.ts'
import type { TurnRunner } from '../session/conversation.ts'
import type { Bot, Skill } from './contract.ts'
import { toolsOf } from './extensions.ts'
import type { BotInternals, SkillRegistry } from './internals.ts'
import { setMessageData } from './message-data.ts'
import { addMessage } from './outside-message.ts'
import { runPausableTurn, setPaused } from './pause.ts'
import { instructionsOf } from './prompt.ts'
import { editMessage, regenerate } from './rewind.ts'
import { OWN } from './skill-registry.ts'

const MAX_FACT_CHARS = 20_000

function knownStateOf({ formOf, fieldsForm, completionForm }: SkillRegistry, skill: Skill | undefined): string {
  return [...new Set([formOf(OWN), completionForm(skill)])]
    .filter((form) => !(form.rules() && form === fieldsForm(skill)))
    .map((form) => JSON.stringify(form.rules() ? form.rules()?.toPublicState(form.record().entries) : form.getState()))
    .filter((json) => json && json !== '{}')
    .join(' ')
}

/** Two extensions may name the same subject, and neither fact may be lost. */
const unusedKey = (facts: Facts, subject: string): string =>
  Object.hasOwn(facts, subject) ? unusedKey(facts, `${subject} (also)`) : subject

function createBotAgent(internals: BotInternals): Agent {
  const { session, skills, settings, bot, emit, extensions, toolScope, callRunner } = internals
  const createRedactor: Agent['createRedactor'] = () => {
    const redactors = [...extensions].flatMap((extension) => extension.createRedactor?.() ?? [])
    return (text, isError) => redactors.reduce((rest, redact) => redact(rest, isError), text)
  }

  const toFact = (text: string): string => excerpt(createRedactor()(text), MAX_FACT_CHARS)

  function requestSetup(): RequestSetup {
    const skill = skills.active()
    const described = [...extensions].flatMap((extension) => extension.describe?.(skill, toFact) ?? [])
    const facts: Facts = { Today: today(), 'Known already': knownStateOf(skills, skill) }
    if (hasSources(session.store.getState().messages)) facts.Citing = CITING_RULE
    for (const [subject, fact] of described.flatMap((part) => Object.entries(part.facts ?? {})))
      facts[unusedKey(facts, subject)] = fact
    const rules = described.map((part) => part.instructions)
    const { form, inferFacts } = described.find((part) => part.form) ?? {}
    return {
      skill: skill?.name,
      system: [instructionsOf(settings().youAre, skill), ...rules, CONTEXT_RULE].filter(Boolean).join('\n\n'),
      tools: toModelTools(toolsOf(extensions, skill)),
      model: skill && (session.store.getState().models[skill.name] ?? skill.model),
      // The last reply may be a message from outside, which can quote a private value.
      form: form?.lastReply ? { ...form, lastReply: createRedactor()(form.lastReply) } : form,
      facts,
      inferFacts,
    }
  }

  return {
    settings() {
      const { id, adapter, maxIterations = 20 } = settings()
      assertOption(adapter, `useBot("${id}")`, 'render useBot(options) or <AgentChat> with this id as well.')
      return { ...settings(), adapter, maxIterations }
    },
    emit: emit as Agent['emit'],
    requestSetup,
    citesSources: true,
    createRedactor,
    callRunner,
    toolsFor: (name) => toolsOf(extensions, skills.find(name)),
    runTool: (run, signal) => toolScope.run((toolBot) => run({ bot: toolBot }), signal),
    contextFor: (name) => ({
      state: skills.fieldsForm(skills.find(name)).getState(),
      context: settings().context as AppContext,
      bot: bot(),
    }),
  }
}

export const requestSetupOf = (internals: BotInternals): RequestSetup => createBotAgent(internals).requestSetup()

/** The part of a bot that deals with the model. It loads lazily, because showing a conversation needs none of it. */
export interface Engine
  extends Pick<Bot, 'editMessage' | 'regenerate' | 'answer' | 'addMessage' | 'setPaused' | 'setMessageData'> {
  run: TurnRunner
  emptyInbox(signal: AbortSignal): void
}

export function createEngine(internals: BotInternals): Engine {
  const { store, conversation } = internals.session
  const origin = (): { conversationId: string } => ({ conversationId: internals.settings().id ?? store.getState().uid })
  const agent = withServerTools(createBotAgent(internals), { origin, known: {} })

  /** The first call should not wait for its code. If fetching fails here, that call tries again and reports it. */
  function prefetchCallRunner(): void {
    if (Object.keys(agent.toolsFor(internals.skills.active()?.name)).length)
      void Promise.allSettled([agent.callRunner()])
  }
  prefetchCallRunner()

  return {
    run(turn) {
      prefetchCallRunner()
      return runPausableTurn(internals, { ...turn, agent })
    },
    emptyInbox(signal) {
      if (!signal.aborted) emptyInbox({ agent, store })
    },
    addMessage: (message) => addMessage(internals, message),
    setPaused: (isPaused) => setPaused(internals, isPaused),
    setMessageData: (messageId, data) => setMessageData(internals, messageId, data),
    editMessage: async (messageId, text) => editMessage(internals, messageId, text),
    regenerate: async (messageId) => regenerate(internals, messageId),
    async answer(callId, answer) {
      const reply = store.getState().messages.at(-1) as StoredReply | undefined
      const call = callsOf(reply).find(({ id }) => id === callId)
      const schema = call && agent.toolsFor(reply?.trace?.skill)[call.name]?.answerSchema
      if (schema) await parse(schema, answer).catch((thrown) => Promise.reject(toAgentError(thrown, 'invalid-input')))
      return conversation.decide(callId, { approved: true, answer })
    },
  }
}
