import { AgentError, createBot } from 'frontoffice/core'
import { readCommand, USAGE } from './command.ts'
import { converse } from './converse.ts'

try {
  const command = await readCommand(process.argv.slice(2))
  if (!command) console.log(USAGE)
  else await converse(createBot(command.bot), command)
} catch (error) {
  console.error(error instanceof AgentError ? error.message : `${(error as Error).message}\n\n${USAGE}`)
  process.exitCode = 1
}
