/** An ISO moment as the person's own clock shows it, with no zone. Any other text comes back as it is. */
export function toWallClock(text: string): string {
  const moment = new Date(/^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$/.test(text) ? text : Number.NaN)
  const onTheWall = new Date(+moment - moment.getTimezoneOffset() * 6e4).toJSON()
  return onTheWall?.replace(/(:00)?\.000Z|Z/, '') ?? text
}
