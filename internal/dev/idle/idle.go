// Package idle lets tests and benchmarks wait for the background runs that hooks start.
package idle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const betweenLooks = 10 * time.Millisecond

// Wait waits until no process works in a folder, for at most a minute. It looks
// twice, as a process can fork and exit between the listing and the look.
func Wait(folder string) error { return WaitCalm(folder, betweenLooks) }

// WaitCalm is [Wait], until there has been no such process for some time.
func WaitCalm(folder string, calm time.Duration) error {
	quiet := 0
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(betweenLooks) {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		if len(links) == 0 { // without /proc, all we can do is wait
			time.Sleep(2 * time.Second)
			return nil
		}
		quiet++
		for _, link := range links {
			if dir, _ := os.Readlink(link); strings.HasPrefix(dir+"/", folder+"/") {
				quiet = 0
			}
		}
		if quiet > int(calm/betweenLooks) {
			return nil
		}
	}
	return fmt.Errorf("a background run in %s did not end", folder)
}
