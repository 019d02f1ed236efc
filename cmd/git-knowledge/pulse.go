package main

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// A pulse shows on a terminal that a command which has been silent for a second is still at work.
// It is drawn after the cursor, which stays in place, so it spoils no prompt of git's or ssh's.
type pulse struct {
	mu       sync.Mutex
	terminal io.Writer
	started  time.Time
	quiet    time.Time // since when
	midLine  bool      // a prompt or a bar is showing
	drawn    bool
	stopped  bool
}

// keepPulse starts a pulse if stderr is a terminal. All that the printer writes passes it, until [printer.stopPulse].
func (p *printer) keepPulse(stdout io.Writer) {
	fd, _ := terminal(p.stderr)
	if !p.watched {
		return
	}
	beat := &pulse{terminal: p.stderr, started: time.Now(), quiet: time.Now()}
	p.stdout.Reset(pulsed{beat, stdout, p.width > 0})
	p.stderr = pulsed{beat, p.stderr, true}
	usual, _ := term.GetState(fd)
	go func() {
		for now := range time.Tick(time.Second / 4) {
			// A pager, or a prompt for a passphrase, changes the terminal's modes while it has it.
			if modes, _ := term.GetState(fd); reflect.DeepEqual(modes, usual) {
				beat.tick(now)
			}
		}
	}()
}

// stopPulse leaves stderr as it was, for the end of the command or for another program.
func (p *printer) stopPulse() {
	if w, ok := p.stderr.(pulsed); ok {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.erase()
		w.stopped, p.stderr = true, w.to
	}
}

func (p *pulse) tick(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped || p.midLine || now.Sub(p.quiet) < time.Second {
		return
	}
	words := fmt.Sprintf("Working, %d s", now.Sub(p.started)/time.Second)
	_, _ = io.WriteString(p.terminal, words+strings.Repeat("\b", len(words)))
	p.drawn = true
}

const eraseLine = "\x1b[K"

func (p *pulse) erase() {
	if p.drawn {
		_, _ = io.WriteString(p.terminal, eraseLine)
		p.drawn = false
	}
}

// pulsed is a stream that takes the pulse away before it is written to.
type pulsed struct {
	*pulse
	to    io.Writer
	shown bool // it is the terminal
}

func (w pulsed) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.erase()
	if w.shown {
		w.midLine = !bytes.HasSuffix(data, []byte("\n")) && !bytes.HasSuffix(data, []byte(eraseLine))
	}
	defer func() { w.quiet = time.Now() }()
	return w.to.Write(data)
}
