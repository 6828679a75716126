/** A made-up card, drawn here so that nobody has to photograph their own. */
export const CARD = {
  name: 'Sam Sample',
  born: '1990-04-12',
  insurer: 'Example Mutual',
  memberId: '0042-7719-03',
}

export const CARD_DESCRIPTION = 'A sample insurance card'

const entry = (
  label: string,
  value: string,
  x: number,
  y: number,
): string =>
  `<text x="${x}" y="${y}" font-size="22" opacity=".8">${label}</text>
   <text x="${x}" y="${y + 46}" font-size="40" font-weight="600">${value}</text>`

export const CARD_URL = `data:image/svg+xml;base64,${btoa(`
<svg xmlns="http://www.w3.org/2000/svg" width="856" height="540"
     font-family="sans-serif" fill="#fff">
  <rect width="856" height="540" fill="#0b6b66"/>
  <circle cx="800" cy="40" r="260" opacity=".09"/>
  <path d="M78 56h24v22h22v24h-22v22H78v-22H56V78h22z"/>
  <text x="148" y="106" font-size="46" font-weight="700">${CARD.insurer}</text>
  ${entry('MEMBER', CARD.name, 56, 240)}
  ${entry('MEMBER ID', CARD.memberId, 56, 360)}
  ${entry('DATE OF BIRTH', CARD.born, 480, 360)}
  <text x="56" y="494" font-size="22" opacity=".8">SAMPLE, NOT A REAL CARD</text>
</svg>`)}`
