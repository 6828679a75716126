/** The reply as AG-UI events, the protocol of both TanStack AI and CopilotKit. */
export async function* events(deltas, { threadId, runId }) {
  const messageId = `reply-${runId}`
  yield { type: 'RUN_STARTED', threadId, runId }
  yield { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' }
  for await (const delta of deltas) yield { type: 'TEXT_MESSAGE_CONTENT', messageId, delta }
  yield { type: 'TEXT_MESSAGE_END', messageId }
  yield { type: 'RUN_FINISHED', threadId, runId }
}
