import { createInterface } from 'node:readline'
import type { Approval, Bot } from 'frontoffice/core'
import { saysYes } from '../demo/finders.ts'
import { standingOf } from '../demo/script.ts'
import type { Command } from './command.ts'
import { follow, note, paint } from './screen.ts'

const report = (error: Error): void => console.log(paint('red', error.message))

/** Resolves when the turn is over, or waits for the person. */
const pauseOf = (bot: Bot, turn: Promise<unknown>): Promise<unknown> => {
  let unsubscribe = (): void => {}
  const waiting = new Promise((resolve) => {
    unsubscribe = bot.store.subscribe(({ approvals }) => approvals.length && resolve(undefined))
  })
  return Promise.race([turn, waiting]).finally(unsubscribe)
}

export async function converse(bot: Bot, { heading, demo, images }: Command): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const lines = terminal[Symbol.asyncIterator]()
  terminal.on('SIGINT', () => (bot.store.getState().status === 'running' ? bot.stop() : terminal.close()))

  /** Resolves to nothing at the end of the input. */
  async function ask(prompt: string): Promise<string | undefined> {
    terminal.setPrompt(paint('cyan', prompt))
    if (process.stdin.isTTY) terminal.prompt()
    const { value } = await lines.next()
    if (value === undefined) console.log()
    else if (!process.stdin.isTTY) console.log(`${terminal.getPrompt()}${value}`)
    return value?.trim()
  }

  async function decide({ callId, name, input, awaits }: Approval): Promise<unknown> {
    const call = `${name} ${JSON.stringify(input)}`
    const line = await ask(awaits === 'answer' ? `${call} needs your answer: ` : `Allow ${call}? [y/N] `)
    if (line === undefined) return bot.stop()
    if (awaits === 'answer' && line) return bot.answer(callId, line).catch(report)
    return saysYes(line) ? bot.approve(callId) : bot.deny(callId)
  }

  async function see(turn: Promise<unknown>): Promise<void> {
    const settled = turn.catch(report)
    await pauseOf(bot, settled)
    for (let [waiting] = bot.getApprovals(); waiting; [waiting] = bot.getApprovals()) {
      await decide(waiting)
      if (!bot.getApprovals().length) await pauseOf(bot, settled)
    }
  }

  function act(line: string): Promise<unknown> {
    const [, path, value] = /^\/set (\S+) (.+)/.exec(line) ?? []
    if (path) return bot.skill().updateState({ [path]: value })
    if (line === '/retry') return bot.retry()
    if (line.startsWith('/')) return Promise.reject(new Error('The commands are /set <field> <value> and /retry.'))
    return bot.sendMessage({ text: line, images: images.splice(0) })
  }

  console.log(paint('bold', heading))
  note('/set <field> <value> edits the form, /retry carries on, Ctrl+C stops a reply and Ctrl+D leaves.')
  for (const { text } of bot.store.getState().messages) console.log(`\n${text}`)
  follow(bot)

  for (;;) {
    const replies = demo?.replies(standingOf(bot))
    if (bot.getIsDone() && !replies?.length) break
    for (const [index, reply] of replies?.entries() ?? []) note(`[${index + 1}] ${reply}`)
    console.log()
    const line = await ask('you › ')
    if (line === undefined) break
    if (line || images.length) await see(act(replies?.[Number(line) - 1] ?? line))
  }
  const { input, output, cacheRead } = bot.getUsage()
  if (bot.getIsDone()) note(`Done: ${JSON.stringify(bot.skill().getState())}`)
  note(`${demo ? 'About ' : ''}${input} tokens in (${cacheRead} cached), ${output} out.`)
  terminal.close()
}
