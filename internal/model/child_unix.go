//go:build unix

package model

import (
	"os"
	"os/exec"
	"syscall"
)

// runAsGroup runs cmd in a process group that cannot outlive the call. The
// group's leader is a shell that kills it once a pipe from us closes, which
// also happens if we are killed ourselves.
func runAsGroup(cmd *exec.Cmd) error {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	leader.Dir = cmd.Dir
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	kill := func() error { return syscall.Kill(-leader.Process.Pid, syscall.SIGKILL) }
	defer func() { // it is killed, so both may fail
		_ = kill()
		_ = leader.Wait()
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Cancel = func() error {
		_ = kill() // the program may have left the group
		_ = cmd.Process.Kill()
		return os.ErrProcessDone
	}
	return cmd.Run()
}
