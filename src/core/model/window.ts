import { type Cut, type Message, taskIndexOf } from './message.ts'
import { type Forgetting, forgetsAnything, passageOf } from './passage.ts'

export interface WindowOptions extends Forgetting {
  /** The most messages to send beside the task and the state. Default: only about 100,000 tokens limit them. */
  contextWindow?: number
}

/** About 100,000 tokens. A model that takes fewer says so, and is asked again with less. */
export const MAX_REQUEST_CHARS = 400_000

export interface Window {
  cut: Cut
  /** The index of the reply that made the cut: the transcript's length if the coming one does. */
  cutAt: number
}

/** Keeps the last cut if it can, since requests are append-only between cuts. */
export function chooseWindow(messages: Message[], setup: string, options: WindowOptions, maxChars: number): Window {
  const cutOf = (message: Message | undefined): Cut | undefined =>
    message?.role === 'assistant' ? message.trace?.cut : undefined
  const cutAt = messages.findLastIndex(cutOf)
  const last = cutOf(messages[cutAt])
  const task = taskIndexOf(messages)
  const floor = last?.from ?? 0

  /** The earliest index from which the messages fit in a share of the limits. The latest always does. */
  const reach = (share: number, chars: number): number => {
    // An earlier turn's task stays in requests until the next cut.
    const keepsOldTask = share === 1 && !!last && last.task < floor && last.task !== task
    let room = (options.contextWindow ?? Infinity) * share - +keepsOldTask
    for (let index = messages.length - 1; index >= floor; index--) {
      const message = messages[index] as Message
      const passage = passageOf(message, index < task ? options : undefined)
      // Results that end a turn are followed by one more message, the model's closing words.
      const closes = passage.messages.length > 1 && messages[index + 1]?.role === 'user'
      if (index !== task) room -= passage.messages.length + +closes
      chars -= passage.size / share
      if (room < 0 || chars < 0) return Math.min(index + 1, messages.length - 1)
    }
    return floor
  }

  // Cutting a little early, between turns, saves a cut in the middle of one.
  const fits = reach(1, task === messages.length - 1 ? maxChars * 0.8 : maxChars) === floor
  const from = fits ? floor : reach(0.5, maxChars)
  const mustForget =
    last &&
    forgetsAnything(options) &&
    messages
      .slice(Math.max(last.task, 0), Math.max(task, 0))
      .some((message) => passageOf(message, options).size !== passageOf(message).size)

  return last?.setup === setup && from === floor && !mustForget
    ? { cut: last, cutAt }
    : { cut: { from, task, setup }, cutAt: messages.length }
}
