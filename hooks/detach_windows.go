package hooks

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detach keeps the run out of the way. The hook's shell has already let go of it.
func detach() {
	_ = windows.SetPriorityClass(windows.CurrentProcess(), windows.BELOW_NORMAL_PRIORITY_CLASS)
}

// aloof lists the ways to start a process that outlives the agent's hook, best
// first. An agent's job object may forbid leaving it.
func aloof() []*syscall.SysProcAttr {
	const apart = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	return []*syscall.SysProcAttr{{CreationFlags: apart | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: apart}}
}
