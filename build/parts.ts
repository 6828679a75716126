import type { ChunkingContext } from 'rolldown'
import { nameOf } from './source.ts'

/** A part holds the files that match `holds`, among its roots and whatever they import. The first part to match wins. */
interface Part {
  roots: string[]
  holds: RegExp
}

/** The engine shares these with other features. Each would cost more as a chunk of its own than it weighs. */
const SMALL_SHARED_FILES = [
  'core/abortable',
  'core/back-off',
  'core/humanise',
  'core/local-time',
  'core/bot/prompt',
  'core/loop/child-signal',
  'core/loop/inbox',
  'core/loop/unknown-outcome-error',
  'core/model/json-schema',
  'core/model/server-tools',
]

/**
 * Code that always loads together is published as one file. esbuild makes a chunk for each set of lazy files that
 * share a file, so a plain chat would otherwise fetch some 40 small chunks.
 */
export const PARTS: Record<string, Part> = {
  bot: { roots: ['core/bot/bot', ...SMALL_SHARED_FILES], holds: /^core/ },
  // The files that these two leave out must work in a server component, where a part with 'use client' does not.
  hooks: { roots: ['ui/chat/agent-chat'], holds: /^react\/(?!client|instance-cache)/ },
  chat: { roots: ['ui/chat/agent-chat'], holds: /^ui\/(?!describe-error)/ },
  readers: { roots: ['core/loop/run-calls'], holds: /^core\/reading/ },
  form: { roots: ['core/bot/skill'], holds: /^core\/(form|bot)/ },
}

export function partOf(file: string, context: ChunkingContext): string | undefined {
  const importers = new Set([file])
  for (const importer of importers)
    for (const next of context.getModuleInfo(importer)?.importers ?? []) importers.add(next)
  const names = [...importers].map(nameOf)
  const matches = ({ roots, holds }: Part): boolean =>
    holds.test(nameOf(file)) && roots.some((root) => names.includes(root))
  return Object.entries(PARTS).find(([, part]) => matches(part))?.[0]
}
