type Schema = Record<string, unknown>

const VALUE =
  /^(type|enum|const|title|description|default|examples|format|pattern|required|multipleOf|uniqueItems|\$ref|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items|Properties))$/
const SUBSCHEMAS = /^(items|prefixItems|contains|additionalProperties|propertyNames|(any|one|all)Of|not|if|then|else)$/
const NAMED_SUBSCHEMAS = /^(properties|patternProperties|\$defs|definitions)$/

/** Beside these, zod's pattern only repeats the format, in up to hundreds of tokens. */
const SELF_EXPLAINING = /^(date|date-time|duration|email|uuid|ipv4|ipv6)$/

/** Outside the regular expressions that providers and llama.cpp compile: lookarounds and Unicode classes. */
const UNPORTABLE = /\(\?<?[=!]|\\p\{/i

const isObject = (value: unknown): value is Schema => typeof value === 'object' && value !== null

const mapValues = (record: Schema, change: (value: unknown, key: string) => unknown): Schema =>
  Object.fromEntries(
    Object.entries(record)
      .map(([key, value]) => [key, change(value, key)])
      .filter(([, value]) => value !== undefined),
  )

/** Copies a schema's standard keywords, after `change` has had its say on it and on each schema inside it. */
export function mapSchema(schema: Schema, change: (schema: Schema) => Schema): Schema {
  const visit = (inner: unknown): unknown =>
    Array.isArray(inner) ? inner.map(visit) : isObject(inner) ? mapSchema(inner, change) : inner
  return mapValues(change(schema), (value, keyword) => {
    if (VALUE.test(keyword)) return value
    // llama.cpp refuses the `items: false` that closes a tuple.
    if (keyword === 'items' && typeof value === 'boolean') return undefined
    if (SUBSCHEMAS.test(keyword)) return visit(value)
    // Ollama refuses `true` as a property's schema.
    if (NAMED_SUBSCHEMAS.test(keyword) && isObject(value)) return mapValues(value, (v) => (v === true ? {} : visit(v)))
  })
}

/** The words in which a server objects to a `pattern`. */
export const PATTERN_REFUSAL = /regex|grammar|schema conversion|schema.*pattern|pattern.*schema/is

/** The words in which OpenAI, and Gemini behind a gateway, object to a tuple or any other array without `items`. */
export const BARE_ARRAY_REFUSAL = /missing items|items: missing/i

/** Only where it is demanded: llama.cpp lets `items` overrule a tuple's positions. */
function withItems(schema: Schema): Schema {
  if (![schema.type].flat().includes('array') || isObject(schema.items)) return schema
  const { prefixItems } = schema
  return { ...schema, items: Array.isArray(prefixItems) && prefixItems.length ? { anyOf: prefixItems } : {} }
}

/** A tool's schema, less what providers choke on. Nothing goes unchecked: the loop parses arguments with the original. */
export const portableSchema = (schema: Schema, without?: ReadonlySet<string>): Schema => ({
  type: 'object',
  properties: {},
  ...mapSchema(schema, (given) => {
    const inner = without?.has('bare arrays') ? withItems(given) : given
    return without?.has('pattern') || SELF_EXPLAINING.test(`${inner.format}`) || UNPORTABLE.test(`${inner.pattern}`)
      ? { ...inner, pattern: undefined }
      : inner
  }),
})

/** The words in which a server says that it cannot hold a reply to a schema, or to this one. */
export const RESPONSE_SCHEMA_REFUSAL = /response.?format|json.?(schema|mode)|structured output|\.format\b|grammar/i

export const responseSchemaOf = (schema: Schema | undefined, without: ReadonlySet<string>): Schema | undefined =>
  schema && !without.has('responseSchema') ? portableSchema(schema, without) : undefined
