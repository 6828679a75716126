export const metadata = { title: 'Salon', icons: 'data:,' }

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body style={{ height: '95vh' }}>{children}</body>
    </html>
  )
}
