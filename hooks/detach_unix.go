//go:build unix

package hooks

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// detach keeps the run alive when its terminal closes, and out of the way.
func detach() {
	signal.Ignore(syscall.SIGHUP)
	closeInherited()
	// Linux keeps a priority for each thread, so it is set for the new group.
	_, _ = syscall.Setsid() // it fails if the run leads a group already
	if group := os.Getpid(); syscall.Getpgrp() == group {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, group, 10)
	}
}

// closeInherited closes the files that git let its hook inherit. One may be its
// pipe to a filter such as Git LFS, and git does not end until that is closed.
// Go marks its own files to be closed on exec, and these are not.
func closeInherited() {
	const first, most = 3, 1024
	for fd := first; fd < most; fd++ {
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

// aloof lists the ways to start a process that outlives the agent's hook, best first.
func aloof() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
