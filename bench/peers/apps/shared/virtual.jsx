// A list on @tanstack/react-virtual (the virtualiser of assistant-ui's guide) in its chat mode, anchored to the end.
import { useVirtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef } from 'react'

const ESTIMATE = 200

export function Virtual({ count, row }) {
  const ref = useRef()
  const list = useVirtualizer({
    count,
    getScrollElement: () => ref.current,
    estimateSize: () => ESTIMATE,
    initialOffset: () => count * ESTIMATE,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: 80,
    overscan: 3,
  })
  useLayoutEffect(() => void list.scrollToEnd(), [list])
  return (
    <div className="scroller" ref={ref}>
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            data-index={index}
            ref={list.measureElement}
            style={{ position: 'absolute', width: '100%', top: start }}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  )
}
