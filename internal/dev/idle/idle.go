// Package idle lets tests and benchmarks wait for the background runs that hooks start.
package idle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Wait waits until no process works in a folder, for at most a minute.
func Wait(folder string) error {
	quiet := 0
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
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
		if quiet == 2 { // a process can fork and exit between the listing and the look
			return nil
		}
	}
	return fmt.Errorf("a background run in %s did not end", folder)
}
