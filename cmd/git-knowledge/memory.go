package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, and so takes no memory. The collector counts it,
// which spares short commands any collection.
var ballast []byte

// softLimit is where the collector starts to trade time for memory. Only a log
// of gigabytes comes near it.
const softLimit = 384 << 20

func tuneCollector() {
	ballast = make([]byte, 16<<20)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}
