//go:build unix

package hooks

import (
	"os/signal"
	"syscall"
)

// detach keeps the run alive when its terminal closes, and out of the way.
func detach() {
	signal.Ignore(syscall.SIGHUP)
	// Linux keeps a priority for each thread, so it is set for the new group.
	if group, err := syscall.Setsid(); err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, group, 10)
	}
}
