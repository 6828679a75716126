// After `npm run build`, and `npm ci` in bench/: npm run office -- [critical-path] [step-cost] [view]
import { criticalPath } from './critical-path.mjs'
import { stepCost } from './step-cost.mjs'
import { view } from './view.mjs'

const benchmarks = { 'critical-path': criticalPath, 'step-cost': stepCost, view }
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) await benchmarks[name]()
