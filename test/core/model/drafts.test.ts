import { expect, it } from 'vitest'
import { calling, scriptedBot, toolThat } from '../../support/bots.ts'

it.each([{}, { contextWindow: 6 }, { pastMessageMaxChars: 4 }])(
  'builds on the last request and arrives at what a fresh page would send, with %o',
  async (limits) => {
    const options = { ...limits, tools: { look: toolThat(() => 'Nothing there', { readOnly: true }) } }
    const script = ({ messages }) =>
      messages.at(-1).role === 'tool' ? 'I found nothing' : calling({ name: 'look', id: 'c' })
    const { bot, requests } = scriptedBot(script, options)
    for (const act of ['Look left', 'Look right', undefined, 'Look up', 'Look down', undefined, 'Look again']) {
      const fresh = scriptedBot(script, options)
      await fresh.bot.unserialize(JSON.parse(JSON.stringify(bot.serialize())))
      for (const each of [bot, fresh.bot]) await (act ? each.sendMessage(act) : each.regenerate())
      expect(requests.slice(-2)).toEqual(fresh.requests)
    }
  },
)
