/** The mounted rows: the last few while the list follows its end, and else those from `start` up to `end`. */
export type Range = { last: number } | { start: number; end: number }

export const OPENING_RANGE = { last: 4 }

/** The height given to a row that is not mounted. It sets only the scrollbar's scale. */
const ROW_GUESS = 160
/** A reader who scrolls down to within this many pixels of the end is at the bottom. */
const NEAR_END = 24
/** How many new rows can arrive under a reader who is near the end before the range has to move. */
const ROOM_TO_APPEND = 20
/** Mounted when there is no layout to go by: in a hidden list, or a test's simulated DOM. */
const ROWS_UNMEASURED = 50

export function bounds(range: Range, count: number): [start: number, end: number] {
  if ('last' in range) return [Math.max(0, count - range.last), count]
  return [Math.max(0, Math.min(range.start, count - 1)), Math.min(range.end, count)]
}

export interface ListWindow {
  /** Call after every render, with what is now mounted. */
  rendered(range: Range, count: number): void
  scrollToEnd(): void
  disconnect(): void
}

/**
 * Decides which rows to mount, and keeps the reader's place. Padding above and below stands in for the other rows.
 * A change above the reader is taken out of that padding, because setting `scrollTop` would end a fling.
 */
export function watchWindow(
  scroller: HTMLElement,
  mount: (range: Range) => void,
  report: (atBottom: boolean) => void,
): ListWindow {
  const [box, footer] = scroller.children as unknown as [HTMLElement, HTMLElement]
  let start = 0
  let end = 0
  let count = 0
  let following = true
  let awaitingRender = false
  let scrollTop = 0
  let above = 0
  /** A row on screen, and where it was. */
  let anchor: { row: HTMLElement; top: number } | undefined
  /** Where the first row goes after a leap with the scrollbar. */
  let landing: number | undefined

  function request(range: Range): void {
    // Focus would fall to the page with its row, and the keyboard would scroll the list no more.
    const [from, to] = bounds(range, count)
    const focused = [...box.children].findIndex((row) => row.matches(':focus-within'))
    if (focused >= 0 && (start + focused < from || start + focused >= to)) scroller.focus({ preventScroll: true })
    // If the box shrank before the padding made up for dropped rows, the browser would move the reader.
    if (!following) box.style.minHeight = `${box.offsetHeight}px`
    awaitingRender = true
    mount(range)
  }

  function padAbove(height: number): void {
    if (height !== above) box.style.paddingTop = `${height}px`
    above = height
  }

  function scrollTo(top: number): void {
    scroller.scrollTop = top
    scrollTop = scroller.scrollTop
  }

  function follow(value: boolean): void {
    if (following !== value) report(value)
    following = value
    anchor = landing = undefined
    request(value ? { last: Math.max(OPENING_RANGE.last, end === count ? end - start : 0) } : between(start, end))
  }

  const between = (from: number, to: number): Range => ({ start: from, end: to < count ? to : to + ROOM_TO_APPEND })
  const topOf = (element: Element): number => element.getBoundingClientRect().top - box.getBoundingClientRect().top
  const pixelsBelow = (): number => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop
  const rowsFor = (pixels: number): number => Math.ceil(pixels / ROW_GUESS)

  function stayAtEnd(): void {
    padAbove(start * ROW_GUESS)
    const { clientHeight, scrollHeight } = scroller
    if (pixelsBelow() > 0) scrollTo(scrollHeight)
    const missing = clientHeight ? rowsFor(clientHeight * 1.25 - (scrollHeight - above)) : ROWS_UNMEASURED - end + start
    // Growing by half at least keeps the number of renders small however short the rows are.
    if (start > 0 && missing > 0) request({ last: end - start + Math.max(missing, clientHeight && (end - start) >> 1) })
  }

  function keepPlace(): void {
    const moved = anchor?.row.isConnected ? topOf(anchor.row) - anchor.top : 0
    const exact = landing ?? above - moved
    const fair = start * ROW_GUESS
    landing = undefined
    if (exact >= fair / 4 && exact <= fair * 4) {
      padAbove(exact)
    } else {
      const top = scroller.scrollTop
      padAbove(fair)
      scrollTo(top + fair - exact)
    }
  }

  function coverViewport(): void {
    const { scrollTop: top, clientHeight: height } = scroller
    const rows = [...box.children] as HTMLElement[]
    const edges = [...rows.map(topOf), box.offsetHeight - (count - end) * ROW_GUESS]
    const [first = 0, last = 0] = [edges[0], edges.at(-1)]
    const rowAt = (y: number): number => edges.findLastIndex((edge) => edge <= y)

    if (top < first - height * 2 || (end < count && top > last + height)) {
      const index = top < first ? (top / first) * start : end + (top - last) / ROW_GUESS
      const from = Math.max(0, Math.min(Math.floor(index), count - 1))
      anchor = undefined
      landing = top
      request(between(from, from + rowsFor(height)))
      return
    }

    const row = rows[Math.min(Math.max(0, rowAt(top)), rows.length - 1)]
    anchor = row && { row, top: topOf(row) }
    // Rows are mounted within one and a half screens and dropped beyond three, so none comes and goes at an edge.
    const [lackAbove, lackBelow] = [first - (top - height * 1.5), top + height * 2.5 - last]
    const more = (lack: number): number => Math.max(rowsFor(lack), rows.length >> 2)
    const keptFrom = Math.min(Math.max(0, rowAt(top - height * 3)), rows.length - 1)
    const from = lackAbove > 0 ? Math.max(0, start - more(lackAbove)) : start + Math.max(0, keptFrom)
    const to = Math.min(count, lackBelow > 0 ? end + more(lackBelow) : start + rowAt(top + height * 4) + 1)
    // Dropping waits until there is something to mount, which saves renders.
    if (from < start || to > end) request(between(from, to))
  }

  function update(): void {
    if (awaitingRender) return
    const reading = !following && scroller.clientHeight > 0
    if (reading) keepPlace()
    box.style.minHeight = ''
    if (following) stayAtEnd()
    else if (reading && pixelsBelow() <= 1) follow(true)
    else if (reading) coverViewport()
  }

  function onScroll(): void {
    const moved = scroller.scrollTop - scrollTop
    if (!moved) return
    scrollTop += moved
    if (following ? moved < 0 && pixelsBelow() > 1 : moved > 0 && pixelsBelow() <= NEAR_END) follow(!following)
    else if (!following) update()
  }

  // jsdom, in which apps test their own pages, has no layout and so no such observer.
  const sizes = 'ResizeObserver' in globalThis ? new ResizeObserver(update) : undefined
  for (const element of [scroller, box, footer]) sizes?.observe(element)
  // Scrolling before the frame starts, rather than during it, saves a second frame for the scroll event.
  const changes = new MutationObserver(() => {
    if (!following) return
    onScroll()
    update()
  })
  changes.observe(scroller, { subtree: true, childList: true, characterData: true })
  scroller.addEventListener('scroll', onScroll)

  return {
    rendered(range, total) {
      ;[start, end] = bounds(range, total)
      count = total
      box.style.paddingBottom = `${(count - end) * ROW_GUESS}px`
      awaitingRender = 'last' in range !== following
      if ('start' in range && range.start >= count) follow(true)
      else update()
    },
    scrollToEnd: () => follow(true),
    disconnect() {
      sizes?.disconnect()
      changes.disconnect()
      scroller.removeEventListener('scroll', onScroll)
    },
  }
}
