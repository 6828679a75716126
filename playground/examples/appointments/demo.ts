import { findDay, saysNo, spokenDay } from '../../demo/finders.ts'
import type { ToolResult } from '../../demo/scene.ts'
import { ALL_DONE, PUZZLED, type Script } from '../../demo/script.ts'
import type { Visit } from './bot.ts'

const describe = ({ day, time }: Partial<Visit>): string => `**${spokenDay(day)}** at **${time}**`

function report({ name, input, isError }: ToolResult): string {
  if (isError) return 'I’ve left the diary as it was.'
  return name === 'bookVisit' ? `You’re booked for ${describe(input)}.` : 'That’s cancelled.'
}

export const demo: Script = {
  respond({ text, state, results: [result], isFinished }) {
    if (isFinished) return { text: ALL_DONE }
    if (result?.name === 'pickTime' && !result.isError) return { calls: [{ name: 'bookVisit', json: result.text }] }
    if (result) return { text: `${report(result)} Anything else?` }

    const diary = (state.diary ?? []) as Visit[]
    const day = findDay(text)
    if (/cancel/i.test(text)) {
      const visit = diary.find((visit) => visit.day === day) ?? diary.at(-1)
      if (!visit) return { text: 'There’s nothing in the diary to cancel.' }
      return {
        text: `That’s the one on ${describe(visit)}.`,
        calls: [{ name: 'cancelVisit', input: { day: visit.day } }],
      }
    }
    if (day) return { text: 'Here’s what’s free.', calls: [{ name: 'pickTime', input: { day } }] }
    if (saysNo(text) || /that['’]s all|bye/i.test(text)) return { finish: true, say: 'Take care, and keep flossing.' }
    if (/book|check|appointment/i.test(text) && !diary.length) return { text: 'Gladly. Which day?' }
    return {
      text: diary.length
        ? `You’re down for ${diary.map(describe).join(' and ')}. Name a day to book another, or ask me to cancel.`
        : `${PUZZLED} Name a day, and I’ll show you what’s free.`,
    }
  },
  replies({ state, isFinished }) {
    const diary = state.diary as Visit[] | undefined
    if (isFinished) return []
    if (!diary) return ['I’d like a check-up on Tuesday', 'Anything tomorrow?']
    return diary.length ? ['Actually, please cancel that', 'That’s all'] : ['That’s all', 'Try Thursday instead']
  },
}
