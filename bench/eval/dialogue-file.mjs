// Reads a file of real conversations. docs/performance.md gives its format.
import { readFileSync } from 'node:fs'

/** The first half of the file is for tuning, and the second is held out. */
export function readDialogues(path) {
  const { today, jobs, conversations } = JSON.parse(readFileSync(path, 'utf8'))
  return conversations.map(({ id, job, turns }, index) => ({
    job: jobs[job],
    about: `${job} ${id}`,
    lines: turns.map(({ said }) => said),
    expected: turns.at(-1).expected,
    today,
    set: index < conversations.length / 2 ? 'tuning' : 'held out',
  }))
}

/** Moves the clock to noon on a day, from which "tomorrow" then counts. It keeps running. */
export function setToday(day) {
  const offset = new Date(`${day}T12:00`) - Date.now()
  globalThis.Date = new Proxy(Date, {
    construct: (Real, args) => (args.length ? new Real(...args) : new Real(Real.now() + offset)),
    get: (Real, key) => (key === 'now' ? () => Real.now() + offset : Real[key]),
  })
}
