//go:build unix

package hooks

import (
	"os"
	"os/signal"
	"syscall"
)

// detach keeps the run alive when its terminal closes, and out of the way.
func detach() {
	signal.Ignore(syscall.SIGHUP)
	// Linux keeps a priority for each thread, so it is set for the new group.
	_, _ = syscall.Setsid() // it fails if the run leads a group already
	if group := os.Getpid(); syscall.Getpgrp() == group {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, group, 10)
	}
}

// aloof lists the ways to start a process that outlives the agent's hook, best first.
func aloof() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
