package model

import (
	"os/exec"
	"strconv"
)

// runAsGroup runs cmd, and kills its whole tree if the call is cut short.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
