package hooks

import "golang.org/x/sys/windows"

// detach keeps the run out of the way. The hook's shell has already let go of it.
func detach() {
	_ = windows.SetPriorityClass(windows.CurrentProcess(), windows.BELOW_NORMAL_PRIORITY_CLASS)
}
