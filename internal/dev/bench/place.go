//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
)

// A place is a folder in which commands run.
type place string

func (p place) path(name string) string { return filepath.Join(string(p), name) }

func (p place) write(name string, data []byte) {
	check(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	check(os.WriteFile(p.path(name), data, 0o777))
}

func (p place) size() (total int64) {
	check(filepath.Walk(string(p), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return err
	}))
	return total
}

func (b *bench) fresh(name string) place {
	dir := filepath.Join(b.dir, name)
	check(cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)))
	return place(dir)
}

// newHome gives the commands that follow an empty HOME.
func (b *bench) newHome() place {
	home := b.fresh("home")
	home.write(".gitconfig", []byte("[user]\nname = dev\nemail = dev@example.com\n"))
	check(os.Setenv("HOME", string(home)))
	return home
}

// newRepo returns a repository with the files that generated sessions touch.
func (b *bench) newRepo(name string) place {
	repo := b.fresh(name)
	for n := range sourceFiles {
		repo.write(sourceFile(n), nil)
	}
	repo.sh("git init -q -b main && git add -A && git commit -qm start")
	return repo
}

// usage is what one run of a command took, its children included.
type usage struct {
	wall, cpu time.Duration
	memory    int64 // the peak of its largest process
	output    string
}

func (p place) run(args ...string) usage { return p.feed("", args...) }

func (p place) sh(script string) string { return p.run("sh", "-c", script).output }

// settle runs a command. It then waits, off the clock, for whatever that left in the background.
func (p place) settle(args ...string) usage {
	used := p.run(args...)
	check(idle.Wait(string(p)))
	return used
}

// feed runs a command with some input.
func (p place) feed(input string, args ...string) usage {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = string(p)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s: %w\n%s", args, err, &stderr))
	}
	used := usage{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(),
		int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss), strings.TrimSpace(stdout.String())} //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		used.memory <<= 10
	}
	return used
}

// saying ends the run unless the command printed some words: doing nothing is fast.
func (u usage) saying(words string) usage {
	if !strings.Contains(u.output, words) {
		check(fmt.Errorf("expected %q in:\n%s", words, u.output))
	}
	return u
}

// medians runs the jobs in turn, so that a busy moment slows them alike.
func medians(rounds int, jobs ...func() usage) []usage {
	runs := make([][]usage, len(jobs))
	for range rounds {
		for i, job := range jobs {
			runs[i] = append(runs[i], job())
		}
	}
	var middle []usage
	for _, list := range runs {
		middle = append(middle, usage{
			wall:   median(list, func(u usage) time.Duration { return u.wall }),
			cpu:    median(list, func(u usage) time.Duration { return u.cpu }),
			memory: median(list, func(u usage) int64 { return u.memory }),
		})
	}
	return middle
}

func median[T cmp.Ordered](list []usage, of func(usage) T) T {
	slices.SortFunc(list, func(a, b usage) int { return cmp.Compare(of(a), of(b)) })
	return of(list[len(list)/2])
}
