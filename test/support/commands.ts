import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url))

/** Resolves to what the command printed, and rejects with it if the command fails. */
export function run(command, args, cwd = projectRoot) {
  // Vitest's NODE_ENV would make a bundler build for development.
  const { NODE_ENV, ...env } = process.env
  return new Promise((resolve, reject) => {
    execFile(
      command,
      args,
      { cwd, env: { ...env, NEXT_TELEMETRY_DISABLED: '1' }, maxBuffer: 1e8 },
      (error, stdout, stderr) =>
        error ? reject(new Error(`${command} ${args.join(' ')}\n${stdout}${stderr}`)) : resolve(stdout),
    )
  })
}
