import temml, { type Options } from 'temml'

const MAX_NESTING = 24
const MAX_ELEMENTS = 10_000
/** Without `trust`, no command can load an image, make a link, or set a class or a style. */
const OPTIONS: Options = { trust: false, throwOnError: true, maxSize: [20, 200], wrap: 'tex' }

/** A macro can double its argument at every step, a count of columns can be huge, and a reference makes a link. */
const REFUSED =
  /\\(?:[egx]?def|(?:future)?let|(?:re)?newcommand|providecommand|DeclareMathOperator|(?:eq)?ref)(?![a-z])|at\*?\}\s*\{(?!\d\d?\})/i

function isTooDeep(tex: string): boolean {
  let depth = 0
  for (const [mark] of tex.matchAll(/\\[{}\\]|[{}]/g)) {
    if (mark === '{' && ++depth > MAX_NESTING) return true
    if (mark === '}') depth = Math.max(0, depth - 1)
  }
  return false
}

function build(tex: string, displayMode: boolean): Element | undefined {
  // To TeX, the sign in `50% of x` would start a comment.
  const escaped = tex.replace(/\\.|%/g, (mark) => (mark === '%' ? '\\%' : mark))
  try {
    // `render` refuses pages without a doctype and drops the <math> around a formula that can wrap, and
    // `renderToString` would have the model's text parsed as HTML. Both are built on this.
    return temml.__renderToMathMLTree(escaped, { ...OPTIONS, displayMode }).toNode()
  } catch {
    return undefined
  }
}

/** Returns a `<math>` element, or nothing for a formula that is wrong or past the limits. */
export function typeset(tex: string, isDisplay: boolean): Element | undefined {
  if (REFUSED.test(tex) || isTooDeep(tex)) return undefined
  const math = build(tex, isDisplay)
  if (!math || math.getElementsByTagName('*').length > MAX_ELEMENTS) return undefined
  // `\label` sets an id, which could shadow one of the page's.
  for (const labelled of math.querySelectorAll('[id]')) labelled.removeAttribute('id')
  return math
}
