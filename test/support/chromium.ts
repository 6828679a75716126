import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

/** Starts the Chromium named by CHROMIUM, or else the one on PATH. */
export function launchChromium(args = []) {
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH.split(delimiter)
      .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
      .find(existsSync)
  if (!executablePath) throw new Error('No Chromium found. Put it on PATH, or set CHROMIUM to its path.')
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      ...args,
    ],
  })
}
