import { indexedDbMemory } from 'frontoffice/core'
import { memoryContract } from 'frontoffice/testing'
import { changeOf } from '../../../src/testing/memory-checks.ts'

Object.assign(window, { indexedDbMemory, memoryContract, changeOf, memory: indexedDbMemory() })
Object.assign(window, { key: { scope: 'default', id: 'a' } })
