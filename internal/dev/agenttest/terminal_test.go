//go:build agents

package agenttest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// onTerminal runs a command in the clone until it ends or done reports true, and returns all that it printed.
func (d *developer) onTerminal(argv []string, done func() bool) string {
	d.t.Helper()
	keys, tty, err := openTerminal()
	if err != nil {
		d.t.Fatal(err)
	}
	defer func() { _ = keys.Close() }()
	ctx, cancel := context.WithTimeout(d.t.Context(), 90*time.Second)
	defer cancel()
	cmd := d.command(ctx, argv)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGHUP) } // as when the window is closed
	err = cmd.Start()
	_ = tty.Close()
	if err != nil {
		d.t.Fatal(err)
	}
	screen := make(chan string)
	go func() { screen <- watch(keys) }()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for !done() && len(ended) == 0 && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
	}
	late := ctx.Err()
	cancel()
	<-ended // it may have been hung up on
	_ = keys.Close()
	if late != nil {
		d.t.Fatalf("%q did not get to the end:\n%s", argv, text.Plain(<-screen))
	}
	return text.Plain(<-screen)
}

// watch returns all that is printed on a terminal, and answers the questions that programs ask of one.
func watch(keys *os.File) string {
	answers := map[string]string{"\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62c"}
	var screen []byte
	piece := make([]byte, 1<<16)
	for {
		n, err := keys.Read(piece)
		screen = append(screen, piece[:n]...)
		if err != nil {
			return string(screen)
		}
		for question, answer := range answers {
			if bytes.Contains(piece[:n], []byte(question)) {
				_, _ = keys.WriteString(answer) // the next read meets the same error
			}
		}
	}
}

// openTerminal returns the two ends of a new terminal.
func openTerminal() (keys, tty *os.File, err error) {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	keys = os.NewFile(uintptr(fd), "/dev/ptmx")
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	err = errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 160}))
	if err == nil {
		tty, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	return keys, tty, err
}
