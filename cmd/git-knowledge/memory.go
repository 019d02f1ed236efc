package main

import (
	"os"
	"runtime/debug"
	"time"
)

// ballast is never touched, and so takes no memory. The collector counts it,
// and runs less often while the heap is small.
var ballast []byte //nolint:unused // it only has to stay reachable

// softLimit is where the collector starts to trade time for memory. Only a log
// of gigabytes comes near it.
const softLimit = 576 << 20

func tuneCollector() {
	// Most commands end before this, and so never collect.
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(100*time.Millisecond, func() {
		ballast = make([]byte, 48<<20)
		debug.SetGCPercent(percent)
	})
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}
