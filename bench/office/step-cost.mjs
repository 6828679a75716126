import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { fixed, median } from './compare.mjs'

const KITS = ['frontoffice', 'AI SDK, streamText', 'AI SDK, generateText', 'OpenAI Agents']
const ROUNDS = 3

/** A process each, since one kit's async hooks and garbage would slow the others. */
const measure = (kit, steps) =>
  Number(execFileSync(process.execPath, [fileURLToPath(new URL('./steps.mjs', import.meta.url)), kit, steps]))

export function stepCost() {
  const rows = {}
  for (const steps of [10, 1000]) {
    const rounds = Array.from({ length: ROUNDS }, () => KITS.map((kit) => measure(kit, steps)))
    const costs = KITS.map((_, index) => median(rounds.map((round) => round[index])))
    const [ours, ...peers] = costs
    rows[`${steps} steps`] = {
      ...Object.fromEntries(KITS.map((kit, index) => [kit, fixed(costs[index])])),
      'to the best peer': fixed(ours / Math.min(...peers)),
    }
  }
  console.log('CPU microseconds a step')
  console.table(rows)
}
