// Fetches a SmolLM2 model from its publisher and has a private Ollama convert and serve it. All of it lives in one
// cache folder, so an Ollama that is already installed keeps its own models and its own port.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const CACHE = process.env.FRONTOFFICE_MODELS ?? join(homedir(), '.cache', 'frontoffice')

/** The smaller models' layers do not divide into the blocks of `q4_K_M`. */
export const QUANTISATIONS = { '1.7B': 'q4_K_M', '360M': 'q8_0', '135M': 'q8_0' }

const FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
]

const MODELFILE = `FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx 4096
PARAMETER num_thread 2
`

export const nameOf = (size) => `smollm2-${size.toLowerCase()}`

function run(command, args, options) {
  const { status, error, stderr } = spawnSync(command, args, { stdio: 'pipe', maxBuffer: 1e9, ...options })
  if (status !== 0) throw new Error(`${command} ${args[0]} failed. ${error?.message ?? `${stderr}`.slice(-500)}`)
}

const isInstalled = (command) => !spawnSync(command, ['--version']).error

function findOllama() {
  const own = join(CACHE, 'ollama', 'bin', 'ollama')
  if (existsSync(own)) return own
  if (isInstalled('ollama')) return 'ollama'
  if (!isInstalled('micromamba')) throw new Error('Install Ollama, or micromamba to have it fetched from conda-forge.')
  run('micromamba', ['create', '-qy', '-p', join(CACHE, 'ollama'), '-c', 'conda-forge', 'ollama=*=cpu*'])
  return own
}

async function download(size) {
  const folder = join(CACHE, size)
  mkdirSync(folder, { recursive: true })
  for (const name of FILES.filter((file) => !existsSync(join(folder, file)))) {
    const url = `https://huggingface.co/HuggingFaceTB/SmolLM2-${size}-Instruct/resolve/main/${name}`
    console.error(`Fetching ${url}`)
    const response = await fetch(url)
    if (!response.ok) throw new Error(`${url} gave ${response.status}.`)
    await pipeline(response.body, createWriteStream(join(folder, 'partial')))
    renameSync(join(folder, 'partial'), join(folder, name))
  }
  writeFileSync(join(folder, 'Modelfile'), MODELFILE)
  console.error('Converting it, which can take a few minutes')
  return folder
}

/** The path of the converted model, if it has been converted. */
export function ggufOf(size) {
  const manifest = join(CACHE, 'models', 'manifests', 'registry.ollama.ai', 'library', nameOf(size), 'latest')
  if (!existsSync(manifest)) return
  const { digest } = JSON.parse(readFileSync(manifest, 'utf8')).layers.find(({ mediaType }) => /model$/.test(mediaType))
  return join(CACHE, 'models', 'blobs', digest.replace(':', '-'))
}

/** Resolves, once the model can be asked, to the server's process. */
export async function serve(size, port) {
  const ollama = findOllama()
  const host = `127.0.0.1:${port}`
  const isUp = () => fetch(`http://${host}`).then(Boolean, () => false)
  if (await isUp()) throw new Error(`Something already listens on ${host}. Choose another --port.`)
  const env = { ...process.env, OLLAMA_HOST: host, OLLAMA_MODELS: join(CACHE, 'models'), OLLAMA_NO_CLOUD: '1' }
  const server = spawn(ollama, ['serve'], { env, stdio: 'ignore' })
  await once(server, 'spawn')
  process.on('exit', () => server.kill())
  while (!(await isUp())) {
    if (server.exitCode !== null) throw new Error(`ollama serve ended with ${server.exitCode}.`)
    await sleep(200)
  }
  if (!ggufOf(size))
    run(ollama, ['create', nameOf(size), '-q', QUANTISATIONS[size]], { env, cwd: await download(size) })
  return server
}
