import type { ModelRequest } from '../../core/model/adapter.ts'
import { effortsNear } from './effort.ts'
import type { Failure } from './failure.ts'
import { countImages, imageLimitIn, withNewestImages, withoutGifs } from './images.ts'
import { ABOUT_A_PDF, withPdfsAsFiles, withPdfsAsText } from './pdfs.ts'
import type { RequestFormat, Settings } from './spec.ts'

/** Features that any provider may reject, tried after its own. */
const DROPPABLE: Record<string, RegExp> = {
  pattern: /regex|grammar|schema conversion|schema.*pattern|pattern.*schema/is,
  responseSchema: /response.?format|json.?(schema|mode)|structured output|\.format\b|grammar/i,
  pdfs: ABOUT_A_PDF,
  gifs: /\bgif\b|mime.?type|invalid image|image (format|type)/i,
}

export function writeBody<Body>(format: RequestFormat<Body>, request: ModelRequest, settings: Settings): Body {
  const { dropped, maxImages, keptImages = maxImages } = settings
  const written = request.messages.map(format.takesPdfs && !dropped.has('pdfs') ? withPdfsAsFiles : withPdfsAsText)
  const readable = dropped.has('gifs') ? written.map(withoutGifs) : written
  const messages = keptImages === undefined ? readable : withNewestImages(readable, keptImages)
  const temperature = dropped.has('temperature') ? undefined : settings.temperature
  return format.write({ ...request, messages }, { ...settings, temperature })
}

const without = (feature: string, settings: Settings): Settings => ({
  ...settings,
  dropped: new Set([...settings.dropped, feature]),
})

/** Sending no effort buys the model's default amount of reasoning, so that is tried last. */
function withOtherEfforts({ message }: Failure, settings: Settings): Settings[] {
  const rejected = settings.reasoningEffort
  if (!rejected) return []
  const untried = effortsNear(rejected, message).filter((effort) => !settings.dropped.has(`effort ${effort}`))
  const rest = without(`effort ${rejected}`, settings)
  return [...untried, undefined].map((reasoningEffort) => ({ ...rest, reasoningEffort }))
}

/** A rejected image stays in the history, where it would fail every later request too. */
function withFewerImages({ message }: Failure, { messages }: ModelRequest, settings: Settings): Settings[] {
  const sent = Math.min(countImages(messages), settings.keptImages ?? settings.maxImages ?? Infinity)
  const maxImages = imageLimitIn(message, sent)
  if (maxImages !== undefined) return [{ ...settings, maxImages, keptImages: undefined }]
  return /\bimages?\b|image_url/i.test(message) ? [{ ...settings, keptImages: Math.floor(sent / 2) }] : []
}

const avoiding = (format: RequestFormat<unknown>, failure: Failure, settings: Settings): Settings[] =>
  Object.entries({ ...format.droppable, ...DROPPABLE })
    .filter(([, pattern]) => pattern.test(failure.detail))
    .flatMap(([name]) => (name === 'reasoningEffort' ? withOtherEfforts(failure, settings) : without(name, settings)))

/** Returns settings that avoid the likely cause of an error, provided that they change the request. */
export function findFallback(
  format: RequestFormat<unknown>,
  failure: Failure,
  request: ModelRequest,
  settings: Settings,
): Settings | undefined {
  const isRefused = failure.code === 'bad-request'
  if (!isRefused && failure.code !== 'provider-error') return
  const rejected = JSON.stringify(writeBody(format, request, settings))
  const named = isRefused
    ? [...avoiding(format, failure, settings), ...withFewerImages(failure, request, settings)]
    : []
  // Whatever the error says, a PDF may be its cause, and would then fail every later request too.
  return [...named, without('pdfs', settings)].find(
    (fallback) => JSON.stringify(writeBody(format, request, fallback)) !== rejected,
  )
}
