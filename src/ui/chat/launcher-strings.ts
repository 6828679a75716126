export const launcherStrings = {
  launcherTitle: 'Chat',
  closeLauncher: 'Close the chat',
}
