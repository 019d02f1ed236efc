package main

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPulseShowsOnlyInSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		beat := &pulse{terminal: &screen, started: time.Now(), quiet: time.Now()}
		out := &printer{stderr: pulsed{beat, &screen, true}}
		after := func(wait time.Duration, written string) {
			time.Sleep(wait)
			beat.tick(time.Now())
			_, _ = io.WriteString(out.stderr, written)
		}
		after(time.Second/2, "soon\n")
		after(2*time.Second, "Mine now? ")
		after(5*time.Second, "\r"+eraseLine)
		time.Sleep(time.Second)
		beat.tick(time.Now())
		out.stopPulse()
		after(5*time.Second, "")
		want := "soon\nWorking, 2 s" + eraseLine + "Mine now? \r" + eraseLine + "Working, 8 s" + eraseLine
		if got := strings.ReplaceAll(screen.String(), "\b", ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
