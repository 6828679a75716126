import fs from 'node:fs'
import path from 'node:path'

/** Playwright's options for the Chromium named by CHROMIUM, or else the one on PATH. */
export function launchOptions() {
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH.split(path.delimiter)
      .flatMap((dir) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(dir, name)))
      .find((file) => fs.existsSync(file))
  if (!executablePath) throw new Error('No Chromium found. Put it on PATH, or set CHROMIUM to its path.')
  return {
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-first-run',
    ],
  }
}
