import { chromium } from 'playwright-core'
import { launchOptions } from '../../bench/chromium.mjs'

export function launchChromium(moreArgs = []) {
  const { args, ...options } = launchOptions()
  return chromium.launch({ ...options, args: [...args, ...moreArgs] })
}
