package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

// ballast is never touched, and so takes no memory. The collector counts it,
// and runs less often while the heap is small.
var ballast []byte //nolint:unused // it only has to stay reachable

const ballastSize = 48 << 20

// From largeHeap live bytes on, the collector trades time for memory, and lets the heap grow by only frugalPercent.
const largeHeap, frugalPercent = 56 << 20, 33

// lookUps make no such trade. Their heap is large only while they build a missing index, for which a person is waiting.
var lookUps = []string{"search", "inject", "list", "show", "why"}

func tuneCollector() {
	const interval = 100 * time.Millisecond
	// Most commands end before the first, and so never collect.
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(interval, func() {
		ballast = make([]byte, ballastSize)
		debug.SetGCPercent(percent)
		if len(os.Args) > 1 && slices.Contains(lookUps, os.Args[1]) {
			return
		}
		for range time.Tick(interval) {
			if heapIsLarge() {
				debug.SetGCPercent(min(percent, frugalPercent))
				return
			}
		}
	})
}

func heapIsLarge() bool {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64() > ballastSize+largeHeap
}

// releaseMemory gives back what one large piece of work left, before the next maps its files on top.
func releaseMemory() {
	if heapIsLarge() {
		debug.FreeOSMemory()
	}
}
