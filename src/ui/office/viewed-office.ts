import type { Office } from '../../core/office/contract.ts'

/** An office, whatever its `resultSchema`. */
export type ViewedOffice = Pick<Office, 'store' | 'ready' | 'on' | 'stop' | 'approve' | 'deny'> & {
  resume(taskId: string): unknown
}
