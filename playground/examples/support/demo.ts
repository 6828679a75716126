import { oneOf } from '../../demo/finders.ts'
import { PUZZLED, type Script } from '../../demo/script.ts'
import { ARTICLES } from './bot.ts'

const QUESTIONS: Record<keyof typeof ARTICLES, string> = {
  shipping: 'How long does shipping take?',
  returns: 'Can I return a lamp?',
  warranty: 'Is there a warranty?',
}

const findTopic = oneOf({
  returns: /return|refund|back/i,
  warranty: /warrant|broke|guarantee/i,
  shipping: /ship|deliver|order/i,
})

export const demo: Script = {
  respond({ text, results: [article] }) {
    if (article) return { text: `${article.text} Anything else?` }
    const topic = findTopic(text)
    if (topic) return { calls: [{ name: 'readArticle', input: { topic } }] }
    return { text: /thank/i.test(text) ? 'Any time!' : `${PUZZLED} I know about shipping, returns and the warranty.` }
  },
  replies: ({ said }) =>
    Object.entries(ARTICLES)
      .filter(([, article]) => !said.join().includes(article))
      .map(([topic]) => QUESTIONS[topic as keyof typeof ARTICLES]),
}
