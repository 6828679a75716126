import {
  allOf,
  findCount,
  findDay,
  findEmail,
  findName,
  findYesOrNo,
  matching,
  oneOf,
  takeName,
} from '../../demo/finders.ts'
import { interview } from '../../demo/interview.ts'
import { getAt } from '../../demo/values.ts'

const findPhone = matching(/(\+\d[\d ]{6,20}|\b\d{3} \d[\d ]{3,20})/)

export const demo = interview({
  questions: [
    {
      path: 'name',
      ask: 'What’s your name?',
      replies: ['I’m Sam Sample, an engineer for 8 years, into React and testing'],
      find: findName,
      take: takeName,
    },
    {
      path: 'role',
      ask: 'Are you an engineer, a designer or in product?',
      replies: ['I’m a designer', 'An engineer'],
      find: oneOf({ eng: /engineer|developer/i, design: /designer/i, pm: /product/i }),
    },
    {
      path: 'years',
      ask: 'How many years have you done that?',
      replies: ['8 years', '99 years'],
      find: (text) => findCount(/\w+ years?/.exec(text)?.[0] ?? ''),
      take: findCount,
    },
    {
      path: 'topics',
      ask: 'Which topics are yours: React, testing or motion?',
      replies: ['React and motion'],
      find: allOf({ react: /react/i, testing: /testing/i, motion: /motion|animation/i }),
    },
    {
      path: 'bio',
      ask: 'How would you describe yourself, in a sentence?',
      replies: ['I build forms that people enjoy filling in, and write about it at https://example.com'],
      find: (text) => (/^I (build|make|write|work|love)\b/.test(text) ? text : undefined),
      take: (text) => text,
    },
    { path: 'website', find: matching(/(https?:\/\/\S*[\w/])/) },
    {
      path: 'arrives',
      ask: 'When do you arrive, and how can we reach you?',
      replies: ['On Thursday. Write to sam@example.com', 'Tomorrow. Call 555 0100'],
      find: findDay,
    },
    {
      path: 'contact.by',
      ask: 'What email address or phone number can we reach you on?',
      replies: ['sam@example.com', '555 0100'],
      find: (text) => (findEmail(text) ? 'email' : findPhone(text) && 'phone'),
    },
    {
      path: 'contact.email',
      when: (state) => getAt(state, 'contact.by') === 'email',
      ask: 'What’s the address?',
      replies: ['sam@example.com'],
      find: findEmail,
    },
    {
      path: 'contact.phone',
      when: (state) => getAt(state, 'contact.by') === 'phone',
      ask: 'What’s the number?',
      replies: ['555 0100'],
      find: (text) => (findEmail(text) ? undefined : findPhone(text)),
    },
    {
      path: 'talks',
      ask: 'What will you talk about, and for how long?',
      replies: ['Forms that listen, 25 minutes; Undo everywhere, 10 minutes'],
      take: (text) =>
        text.split(';').map((talk) => {
          const [title = '', minutes = '20'] = talk.split(/,? (?:for )?(\d+) min/)
          return { title: title.trim(), minutes: Number(minutes) }
        }),
    },
    { path: 'mayRecord', ask: 'May we record you?', replies: ['Yes, go ahead', 'No, thanks'], take: findYesOrNo },
  ],
  confirm: () => 'That’s everything. Have a look at the form: is it right?',
  closing: () => 'Your profile is in. See you on stage!',
})
