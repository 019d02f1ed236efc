package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// ballast is never touched, and so takes no memory. The collector counts it,
// and runs less often while the heap is small.
var ballast []byte

// From largeHeap live bytes on, the collector trades time for memory, and lets the heap grow by only frugalPercent.
const largeHeap, frugalPercent = 56 << 20, 20

func tuneCollector() {
	const interval = 100 * time.Millisecond
	// Most commands end before the first, and so never collect.
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(interval, func() {
		ballast = make([]byte, 48<<20)
		debug.SetGCPercent(percent)
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for range time.Tick(interval) {
			metrics.Read(live)
			if live[0].Value.Uint64() > uint64(len(ballast)+largeHeap) {
				debug.SetGCPercent(min(percent, frugalPercent))
				return
			}
		}
	})
}
