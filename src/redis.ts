export { type RedisMemoryOptions, redisMemory } from './storage/redis.ts'
