import axe from 'axe-core'
import { describe, expect, it } from 'vitest'
import { composer, say, TOURS } from './chat-states.ts'
import { servePage } from './site.ts'

const site = servePage('chat.tsx')
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true }
const styleOf = (locator, name) => locator.evaluate((element, it) => getComputedStyle(element)[it], name)

describe.each([
  ['in light, on a desktop', { colorScheme: 'light' }, ''],
  ['in dark, on a phone, right to left', { colorScheme: 'dark', ...PHONE }, '&dir=rtl'],
])('%s', (_, options, more) => {
  it.each(Object.entries(TOURS))('%s has no axe violation and nothing spills sideways', async (_, tour) => {
    const open = (query, own) => site.open({ query: query + more, ...options, ...own })
    await tour(open, async (page, state) => {
      await page.evaluate(axe.source)
      const faults = await page.evaluate(async () => {
        const { violations } = await window.axe.run('#root')
        const spilling = [...document.querySelectorAll('html, .fo-list, .fo-chat-stage')].filter(
          (element) => element.scrollWidth > element.clientWidth,
        )
        return [
          ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          ...spilling.map(({ className }) => `spills: ${className}`),
        ]
      })
      expect.soft(faults, state).toEqual([])
    })
  })
})

describe('the theme', () => {
  const [WHITE, NEAR_BLACK, RED] = ['rgb(255, 255, 255)', 'rgb(21, 21, 24)', 'rgb(200, 0, 0)']

  it('follows the prop, then an ancestor’s data-theme, then the system', async () => {
    const background = (page) => styleOf(page.locator('.fo-chat'), 'backgroundColor')
    const page = await site.open({ colorScheme: 'dark' })
    expect(await background(page)).toBe(NEAR_BLACK)
    await page.evaluate(() => document.body.setAttribute('data-theme', 'light'))
    expect(await background(page)).toBe(WHITE)
    const chosen = await site.open({ query: 'theme=dark&form' })
    await chosen.evaluate(() => document.body.setAttribute('data-theme', 'light'))
    expect(await background(chosen)).toBe(NEAR_BLACK)
    expect(await styleOf(chosen.getByLabel('Your name'), 'backgroundColor')).toBe(NEAR_BLACK)
  })

  it.each([
    ['a dark color-scheme', '<html style="color-scheme: dark"', 'light', NEAR_BLACK],
    ['a light color-scheme', '<html style="color-scheme: light"', 'dark', WHITE],
    ['a dark class', '<html class="dark"', 'light', NEAR_BLACK],
  ])('follows a page with %s, whatever the system’s', async (_, tag, colorScheme, background) => {
    const page = await site.open({ colorScheme })
    await page.route(page.url(), async (route) => {
      const response = await route.fetch()
      await route.fulfill({ response, body: (await response.text()).replace('<html', tag) })
    })
    await page.reload()
    expect(await styleOf(page.locator('.fo-chat'), 'backgroundColor')).toBe(background)
  })

  it('follows a page that switches its color-scheme', async () => {
    const page = await site.open()
    await page.addStyleTag({ content: '[data-mode="night"] { color-scheme: dark }' })
    await page.evaluate(() => document.documentElement.setAttribute('data-mode', 'night'))
    expect(await styleOf(page.locator('.fo-chat'), 'backgroundColor')).toBe(NEAR_BLACK)
  })

  it('stays readable in a page with a small root font and styles for bare elements', async () => {
    const page = await site.open({ query: 'form' })
    await say(page, 'hello')
    const parts = [
      page.getByText('Which would suit you?', { exact: true }),
      page.getByText('Your name').first(),
      page.getByText('Submit'),
    ]
    const names = ['fontSize', 'color', 'textTransform', 'letterSpacing', 'boxShadow']
    const looks = () => Promise.all(parts.flatMap((part) => names.map((name) => styleOf(part, name))))
    const before = await looks()
    await page.addStyleTag({
      content: `html { font-size: 62.5%; letter-spacing: 1px } p, label { color: ${RED} }
        button { text-transform: uppercase; box-shadow: 0 2px 4px #000 }`,
    })
    expect(await looks()).toEqual(before)
  })

  it.each(['html', '.fo-chat'])('takes variables set on %s, down to the nested form', async (selector) => {
    const page = await site.open({ query: 'form' })
    await page.addStyleTag({ content: `${selector} { --fo-accent: ${RED} }` })
    for (const name of ['Send', 'Submit'])
      expect(await styleOf(page.getByRole('button', { name }), 'backgroundColor')).toBe(RED)
  })

  it('styles nothing without our prefix', async () => {
    const page = await site.open()
    const selectors = await page.evaluate(() => {
      const within = ({ cssRules = [] }) => [...cssRules].flatMap((rule) => rule.selectorText ?? within(rule))
      return within(document.styleSheets[0])
    })
    const flatten = (list) =>
      /\(.*\)/.test(list) ? flatten(list.replace(/\(([^()]*)\)/g, (_, inner) => inner.replaceAll(',', ' '))) : list
    const alone = selectors.flatMap((list) => flatten(list).split(','))
    expect(alone.length).toBeGreaterThan(100)
    expect(alone.filter((selector) => !selector.includes('.fo-'))).toEqual([])
  })

  it('holds its layout under a reset', async () => {
    const page = await site.open()
    await say(page, 'book', 'awaiting-approval')
    const boxes = () =>
      page.$$eval('.fo-chat :is(button, textarea, svg, dl, .fo-bubble)', (all) =>
        all.map((element) => element.getBoundingClientRect().toJSON()),
      )
    const before = await boxes()
    await page.addStyleTag({
      content: `* { box-sizing: border-box; margin: 0; padding: 0; border: 0 solid } svg, img { display: block }
        button, textarea { font: inherit; color: inherit; background: none } html { line-height: 1.5 }`,
    })
    expect(await boxes()).toEqual(before)
  })
})

describe('motion', () => {
  const endless = (page) =>
    page.evaluate(() => document.getAnimations().filter((it) => it.effect.getTiming().iterations === Infinity).length)

  it.each([
    ['runs while the person waits', 'silence', 'no-preference', 1],
    ['stops while text streams', 'hang', 'no-preference', 0],
    ['is left out when reduced', 'silence', 'reduce', 0],
  ])('%s', async (_, text, reducedMotion, count) => {
    const page = await site.open({ reducedMotion })
    await say(page, text, 'running')
    await (text === 'hang' ? page.getByText('This is as') : page.getByRole('img', { name: 'Working' })).waitFor()
    await expect.poll(() => endless(page)).toBe(count)
  })
})

describe('the layout', () => {
  it('has a height in a container that has none', async () => {
    const page = await site.open({ query: 'history=1000' })
    await page.evaluate(() => document.getElementById('root').removeAttribute('style'))
    const { height } = await page.locator('.fo-chat').boundingBox()
    expect(height).toBeGreaterThan(400)
    expect(height).toBeLessThan(700)
  })

  it('grows the composer with its text, up to a limit', async () => {
    const page = await site.open()
    async function heightWith(words) {
      await composer(page).fill('word '.repeat(words))
      return (await composer(page).boundingBox()).height
    }
    expect(await heightWith(60)).toBeGreaterThan(await heightWith(1))
    expect(await heightWith(2000)).toBe(await heightWith(1000))
  })

  it.each(['form', 'launcher'])('keeps the composer above a phone’s keyboard, with the %s', async (query) => {
    const page = await site.open({ query, ...PHONE })
    await page.getByRole('button', { name: /Details|Support/ }).tap()
    await composer(page).tap()
    const cover = (height) =>
      page.evaluate((value) => {
        Object.defineProperty(visualViewport, 'height', { value, configurable: true })
        visualViewport.dispatchEvent(new Event('resize'))
        return document.querySelector('.fo-composer').getBoundingClientRect().bottom
      }, height)
    expect(await cover(340)).toBeLessThanOrEqual(340)
    expect(await cover(640)).toBe(640)
    expect(await styleOf(composer(page), 'fontSize')).toBe('16px')
  })
})
