/** The mounted rows: the last few while the list follows its end, and else those from `start` up to `end`. */
export type RowRange = { last: number } | { start: number; end: number }

export const INITIAL_RANGE = { last: 4 }

/** The height assumed for an unmounted row. It sets only the scrollbar's scale. */
const ROW_ESTIMATE = 160
/** A reader who scrolls down to within this many pixels of the end is at the bottom. */
const NEAR_END = 24
/** How many new rows can arrive under a reader who is near the end before the range has to move. */
const ROOM_TO_APPEND = 20
/** How many rows to mount when there is no layout to measure, as in a hidden list or jsdom. */
const ROWS_UNMEASURED = 50

const IS_WEBKIT = /AppleWebKit(?!.*Chrome\/)/.test(globalThis.navigator?.userAgent ?? '')

export function bounds(range: RowRange, count: number): [start: number, end: number] {
  if ('last' in range) return [Math.max(0, count - range.last), count]
  return [Math.max(0, Math.min(range.start, count - 1)), Math.min(range.end, count)]
}

interface List {
  scroller: HTMLElement
  /** Holds the mounted rows. Its padding stands in for the others. */
  box: HTMLElement
  footer: HTMLElement
  /**
   * Keeps the scrollable height until the next update, so that the browser cannot move the reader while the rows are
   * briefly shorter. They are before the padding makes up for dropped rows, and in WebKit whenever an element is
   * replaced, since it lays out a query container between the removal and the insertion.
   */
  spacer: HTMLElement
  start: number
  end: number
  count: number
  /** The last known scroll position, to tell the reader's scrolling from the list's own. */
  scrollTop: number
  paddingTop: number
  /** A row on screen, and its last known offset. */
  anchor?: { row: Element; top: number }
  /** The offset for the first row after a jump with the scrollbar. */
  jumpTop?: number
}

const rowsFor = (pixels: number): number => Math.ceil(pixels / ROW_ESTIMATE)
const topOf = ({ box }: List, row: Element): number => row.getBoundingClientRect().top - box.getBoundingClientRect().top
const pixelsBelow = ({ scroller }: List): number => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop
const between = (start: number, end: number, count: number): RowRange => ({
  start,
  end: end < count ? end : end + ROOM_TO_APPEND,
})

function padTop(list: List, height: number): void {
  if (height !== list.paddingTop) list.box.style.paddingTop = `${height}px`
  list.paddingTop = height
}

function fitSpacer({ box, footer, spacer }: List): void {
  // Both heights are rounded, and the spacer must not be the shorter.
  spacer.style.height = `${box.offsetHeight + footer.offsetHeight + 1}px`
}

function scrollTo(list: List, top: number): void {
  list.scroller.scrollTop = top
  list.scrollTop = list.scroller.scrollTop
}

/** Scrolls to the end. Returns a longer range if the mounted rows do not fill the viewport. */
function stayAtEnd(list: List): RowRange | undefined {
  padTop(list, list.start * ROW_ESTIMATE)
  // Only WebKit needs the spacer here, and fitting it costs each new line a second layout.
  if (IS_WEBKIT) fitSpacer(list)
  else list.spacer.style.height = ''
  const { clientHeight, scrollHeight, scrollTop } = list.scroller
  if (pixelsBelow(list) > 0) scrollTo(list, scrollHeight)
  else list.scrollTop = scrollTop
  const mounted = list.end - list.start
  const missing = clientHeight
    ? rowsFor(clientHeight * 1.25 - (scrollHeight - list.paddingTop))
    : ROWS_UNMEASURED - mounted
  // Growing by at least half keeps the number of renders small, however short the rows are.
  const step = clientHeight ? Math.floor(mounted / 2) : 0
  if (list.start > 0 && missing > 0) return { last: mounted + Math.max(missing, step) }
}

/** Takes a change of height above the reader out of the padding, because setting `scrollTop` would end a fling. */
function keepPlace(list: List): void {
  const { anchor, scroller } = list
  const moved = anchor?.row.isConnected ? topOf(list, anchor.row) - anchor.top : 0
  const exact = list.jumpTop ?? list.paddingTop - moved
  const estimate = list.start * ROW_ESTIMATE
  list.jumpTop = undefined
  if (exact >= estimate / 4 && exact <= estimate * 4) {
    padTop(list, exact)
  } else {
    const top = scroller.scrollTop
    padTop(list, estimate)
    scrollTo(list, top + estimate - exact)
  }
  fitSpacer(list)
}

/** Picks a new anchor. Returns a new range if rows near the viewport are not mounted. */
function coverViewport(list: List): RowRange | undefined {
  const { box, start, end, count } = list
  const { scrollTop: top, clientHeight: height } = list.scroller
  const rows = [...box.children]
  const last = box.offsetHeight - (count - end) * ROW_ESTIMATE
  const edges = [...rows.map((row) => topOf(list, row)), last]
  const first = edges[0] ?? last
  const indexAt = (y: number): number => edges.findLastIndex((edge) => edge <= y)
  const nearestIndex = (y: number): number => Math.max(0, Math.min(indexAt(y), rows.length - 1))

  if (top < first - height * 2 || (end < count && top > last + height)) {
    const index = top < first ? (top / first) * start : end + (top - last) / ROW_ESTIMATE
    const from = Math.max(0, Math.min(Math.floor(index), count - 1))
    list.anchor = undefined
    list.jumpTop = top
    return between(from, from + rowsFor(height), count)
  }

  const row = rows[nearestIndex(top)]
  list.anchor = row && { row, top: topOf(list, row) }
  // Rows mount within 1.5 screens and unmount beyond 3, so that no row flickers at a threshold.
  const gapAbove = first - (top - height * 1.5)
  const gapBelow = top + height * 2.5 - last
  const more = (gap: number): number => Math.max(rowsFor(gap), Math.floor(rows.length / 4))
  const from = gapAbove > 0 ? Math.max(0, start - more(gapAbove)) : start + nearestIndex(top - height * 3)
  const to = Math.min(count, gapBelow > 0 ? end + more(gapBelow) : start + indexAt(top + height * 4) + 1)
  // Unmounting waits until there is something to mount, which saves renders.
  if (from < start || to > end) return between(from, to, count)
}

export interface Virtualizer {
  /** Call after every render, with what is now mounted. */
  rendered(range: RowRange, count: number): void
  scrollToEnd(): void
  disconnect(): void
}

/** Picks the rows to mount, and follows the end of the list or keeps the reader's place. */
export function createVirtualizer(
  scroller: HTMLElement,
  mount: (range: RowRange) => void,
  onAtBottomChange: (atBottom: boolean) => void,
): Virtualizer {
  const [box, footer, spacer] = scroller.children as unknown as [HTMLElement, HTMLElement, HTMLElement]
  const list: List = { scroller, box, footer, spacer, start: 0, end: 0, count: 0, scrollTop: 0, paddingTop: 0 }
  let following = true
  let awaitingRender = false

  function request(range: RowRange | undefined): void {
    if (!range) return
    // If the focused row unmounted, focus would fall to the page and the keyboard would stop scrolling the list.
    const [from, to] = bounds(range, list.count)
    const focused = list.start + [...box.children].findIndex((row) => row.matches(':focus-within'))
    if (focused >= list.start && (focused < from || focused >= to)) scroller.focus({ preventScroll: true })
    awaitingRender = true
    mount(range)
  }

  function follow(value: boolean): void {
    if (following !== value) onAtBottomChange(value)
    following = value
    list.anchor = undefined
    list.jumpTop = undefined
    const { start, end, count } = list
    request(
      value ? { last: Math.max(INITIAL_RANGE.last, end === count ? end - start : 0) } : between(start, end, count),
    )
  }

  function update(): void {
    if (awaitingRender) return
    const reading = !following && scroller.clientHeight > 0
    if (reading) keepPlace(list)
    if (following) request(stayAtEnd(list))
    else if (reading && pixelsBelow(list) <= 1) follow(true)
    else if (reading) request(coverViewport(list))
  }

  function onScroll(): void {
    const moved = scroller.scrollTop - list.scrollTop
    if (!moved) return
    list.scrollTop += moved
    if (following) {
      if (moved < 0 && pixelsBelow(list) > 1) follow(false)
    } else if (moved > 0 && pixelsBelow(list) <= NEAR_END) follow(true)
    else update()
  }

  // Apps test their pages in jsdom, which has no ResizeObserver.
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
    rendered(range, count) {
      const [start, end] = bounds(range, count)
      Object.assign(list, { start, end, count })
      box.style.paddingBottom = `${(count - end) * ROW_ESTIMATE}px`
      awaitingRender = 'last' in range ? !following : following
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
