/** Gives nothing for text that is neither a yes nor a no. */
export function readBoolean(text: string): boolean | undefined {
  const [, yes, no] = /^(?:(true|yes|y|on|1)|(false|no|n|off|0))$/i.exec(text.trim()) ?? []
  return yes || no ? !!yes : undefined
}
