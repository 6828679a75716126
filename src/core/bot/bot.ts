import type { AgentError } from '../error.ts'
import { createEvents } from '../events.ts'
import type { ChatFile } from '../files/file.ts'
import type { loadFileReader } from '../files/prepare-file.ts'
import { createId } from '../id.ts'
import { DEFAULT_SCOPE, type Memory } from '../memory/memory.ts'
import { filesOf } from '../model/transcript.ts'
import { assertOption } from '../options.ts'
import { andThen, type MaybePromise } from '../promises.ts'
import { createPublicStore } from '../session/public-state.ts'
import { createSession } from '../session/session.ts'
import type { Bot, BotEvents, MessageInput } from './contract.ts'
import { createDrafts, type Drafts } from './drafts.ts'
import type { createEngine, Engine } from './engine.ts'
import { isBeforeFinish } from './finishes.ts'
import { type BotInternals, type FormSupport, internalsByStore } from './internals.ts'
import type { BotSettings } from './options.ts'
import { createBotPersistence, openingStateOf } from './persistence.ts'
import { skillMethods } from './skill-methods.ts'
import { createSkillRegistry, formSupportOf } from './skill-registry.ts'
import { AwaitInToolError, createToolScope } from './tool-scope.ts'
import { type ReadFiles, toUserMessage } from './user-message.ts'

/** `createBot` passes this code directly. The hooks load it lazily, because the first paint does not need it. */
interface BotDependencies {
  engine(): MaybePromise<typeof createEngine>
  callRunner: BotInternals['callRunner']
  /** Only a bot with a schema of its own and no skill needs this, because skills carry their own. */
  formSupport: FormSupport | (() => Promise<FormSupport>)
  defaultMemory?(): Promise<Memory>
  /** The proxy's bots are sent no messages. Leaving this out keeps PDF.js out of an edge function's bundle. */
  fileReader?: typeof loadFileReader
}

/** Puts a bot together from a session, its skills and its extensions. */
export function assembleBot(initial: BotSettings, dependencies: BotDependencies): Bot {
  const { id = createId(), scope = DEFAULT_SCOPE, memory } = initial
  const { formSupport, callRunner, defaultMemory } = dependencies
  const loadedSupport = typeof formSupport === 'function' ? formSupportOf(initial.skills[0]) : formSupport
  const { on, emit } = createEvents<BotEvents>()
  const toolScope = createToolScope(() => bot)
  /** Errors that a turn has shown already. `showError` must not bring them back after a retry has cleared them. */
  const turnErrors = new WeakSet<AgentError>()
  let settings = initial
  let opening = openingStateOf(initial)
  let engine: Engine | undefined

  async function loadFormSupport(): Promise<void> {
    if (skills.lacksFormSupport()) skills.addFormSupport(await internals.formSupport())
  }
  function loadEngine(): MaybePromise<Engine> {
    if (skills.lacksFormSupport()) return Promise.all([loadFormSupport(), dependencies.engine()]).then(loadEngine)
    // The first request must not leave before the app's form, whose code is still loading, has been bound.
    const binding = skills.pendingBindings()
    if (binding) return binding.then(loadEngine)
    if (engine) return engine
    return andThen(dependencies.engine(), (create) => {
      engine ??= create(internals)
      return engine
    })
  }
  const withEngine: WithEngine = (act) => session.whenLoaded(() => andThen(loadEngine(), act))
  // Saving waits for the form code, because only the schema says which fields must not be stored.
  const openMemory = (): Promise<Memory> =>
    loadFormSupport().then(() => memory ?? (defaultMemory?.() as Promise<Memory>))

  const session: BotInternals['session'] = createSession({
    key: { scope, id },
    label: () => ({ agentType: 'bot', agentName: settings.name ?? 'bot' }),
    opening: () => opening,
    memory: memory || defaultMemory ? openMemory : undefined,
    runTurn: (turn) => withEngine(({ run }) => run(turn)),
    emptyInbox: (signal) => withEngine((loaded) => loaded.emptyInbox(signal)),
    didFail(error) {
      turnErrors.add(error)
      internals.emit('did-fail', error)
    },
    preload: loadEngine,
    waitsForPreload: !!initial.stateSchema && !loadedSupport,
    hooks: () => persistence,
  })
  const skills = createSkillRegistry(() => internals)
  const internals: BotInternals = {
    session,
    skills,
    toolScope,
    configure,
    callRunner,
    formSupport: () => skills.formSupport() ?? (typeof formSupport === 'function' ? formSupport() : formSupport),
    loadFormSupport,
    extensions: new Set(),
    settings: () => settings,
    bot: () => bot,
    emit: (event, payload) => toolScope.outside(() => emit(event, payload)),
    showError(error) {
      if (!turnErrors.has(error) && !(error instanceof AwaitInToolError)) session.store.set({ error })
    },
  }
  const drafts = createDrafts(session.store)
  const persistence = createBotPersistence(internals, drafts, () => opening)
  skills.addFormSupport(loadedSupport)
  internals.extensions.add({ tools: (skill) => ({ ...settings.tools, ...skill?.tools }) })
  const bot = createPublicBot(internals, withEngine, drafts, { ...persistence, on }, dependencies.fileReader)

  function configure(next: BotSettings): void {
    const before = settings
    settings = next
    skills.addFormSupport(formSupportOf(next.skills[0]))
    // A bot that `useBot(id)` opened gets its greeting and its schemas only now.
    if (!before.adapter) {
      opening = { ...opening, messages: openingStateOf(next).messages }
      if (!session.store.getState().messages.length) session.store.set({ messages: opening.messages })
      void loadFormSupport().then(
        () => persistence.didRestore(true),
        () => {},
      )
    }
    const wasSkillRemoved = before.skills[0] && !next.skills.some(({ name }) => name === before.skills[0]?.name)
    if (wasSkillRemoved && next.skills[0]) void bot.setSkill(next.skills[0])
    // An empty change makes the hooks read the new settings.
    else session.store.set({})
  }

  internalsByStore.set(bot.store, internals)
  return bot
}

type WithEngine = <Result>(act: (engine: Engine) => MaybePromise<Result>) => MaybePromise<Result>

function createPublicBot(
  internals: BotInternals,
  withEngine: WithEngine,
  drafts: Drafts,
  { serialize, unserialize, on }: Pick<Bot, 'serialize' | 'unserialize' | 'on'>,
  fileReader: BotDependencies['fileReader'],
): Bot {
  const { session, skills, toolScope } = internals
  const { store, conversation, whenLoaded, afterReplace } = session
  const retry = async (): Promise<string> => afterReplace(conversation.resume)
  const filesSoFar = (): ChatFile[] => [...store.getState().messages, ...store.getState().queued].flatMap(filesOf)
  const readFiles: ReadFiles = async (images, files) => {
    assertOption(fileReader, 'sendMessage', 'this bot takes no files.')
    return (await fileReader()).readForMessage(images, files, filesSoFar)
  }

  async function sendMessage(input: MessageInput, onReply?: (text: string) => void): Promise<string> {
    const form = skills.fieldsForm(skills.active())
    // A reload can leave typed text in a field without a blur to commit it. The model should still see that text.
    if (!form.uiState().editing && form.rules()?.isBeingTyped()) void form.rules()?.review(true)
    return afterReplace(() => conversation.send(toUserMessage(input, readFiles), onReply))
  }

  return {
    ...skillMethods(internals),
    on,
    store: createPublicStore(store, ({ draft, attachments, isPaused = false, streaming, messages, skill = '' }) => ({
      isPaused,
      streamingIndex: streaming && messages.length,
      draft,
      attachments,
      skill: skills.active(skill)?.name,
    })),
    get ready() {
      return session.load().then(() => session.saver?.filesLoaded())
    },
    sendMessage: (input, onReply) => toolScope.unlessInTool('sendMessage', sendMessage(input, onReply)),
    addMessage: async (message) => withEngine((engine) => engine.addMessage(message)),
    setPaused: async (isPaused) => withEngine((engine) => engine.setPaused(isPaused)),
    setMessageData: async (messageId, data) => withEngine((engine) => engine.setMessageData(messageId, data)),
    stop: () => void afterReplace(conversation.stop),
    retry: () => toolScope.unlessInTool('retry', retry()),
    editMessage: async (messageId, text) => withEngine((engine) => engine.editMessage(messageId, text ?? '')),
    regenerate: async (messageId) => withEngine((engine) => engine.regenerate(messageId)),
    isBeforeFinish: (messageId) => isBeforeFinish(store.getState(), messageId),
    removeQueued: conversation.unqueue,
    dismissError: () => store.set({ error: undefined }),
    getApprovals: () => store.getState().approvals,
    approve: async (callId) => whenLoaded(() => conversation.decide(callId, { approved: true })),
    deny: async (callId, reason) => whenLoaded(() => conversation.decide(callId, { approved: false, reason })),
    answer: async (callId, answer) => withEngine((engine) => engine.answer(callId, answer)),
    clearMessageHistory: () =>
      session.replace(() =>
        conversation.stop({
          messages: [],
          queued: [],
          inbox: undefined,
          messageData: undefined,
          streaming: undefined,
          error: undefined,
          callsToConfirm: [],
        }),
      ),
    getUsage: () => store.getState().usage,
    setDraft: (text) => drafts.write({ text }),
    setAttachments: (attachments) => drafts.write({ attachments }),
    serialize,
    unserialize,
    close: session.close,
  }
}
