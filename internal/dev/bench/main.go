//go:build unix

// Command bench measures a git-knowledge binary and prints the table of
// docs/performance.md. Each figure is a ratio to a baseline of the same run.
// Everything happens in a scratch folder, with a scratch HOME.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// groups are in the order in which they run. Those that report memory come
// first, as a child's peak is never less than ours was when it started.
var groups = []struct {
	name string
	run  func(*bench)
}{
	{"mine", (*bench).firstMine},
	{"sessions", (*bench).manySessions},
	{"log", (*bench).hugeLog},
	{"long", (*bench).longLogs},
	{"input", (*bench).largeInput},
	{"commit", (*bench).commit},
	{"start", (*bench).start},
	{"idle", (*bench).idle},
	{"search", (*bench).search},
	{"one", (*bench).oneSession},
	{"clone", (*bench).freshClone},
	{"history", (*bench).longHistory},
	{"files", (*bench).manyFiles},
	{"team", (*bench).largeTeam},
	{"pile", (*bench).pileUp},
	{"pull", (*bench).sharing},
}

type bench struct {
	Binary string   `arg:"" type:"existingfile" help:"The git-knowledge to measure."`
	Rows   []string `arg:"" optional:"" enum:"${groups}" help:"Only these groups of rows: ${enum}."`
	Corpus string   `type:"path" help:"One repository's agent logs, as a folder or a tar archive. If there are none, logs are generated."`
	CPU    bool     `help:"Compare CPU time in place of wall time, which suits a busy machine."`
	Keep   string   `type:"path" help:"Work in this folder and leave it, to profile in or to reuse its stores."`

	dir string
}

func main() {
	log.SetFlags(0)
	var b bench
	var names []string
	for _, group := range groups {
		names = append(names, group.name)
	}
	kong.Parse(&b, kong.Vars{"groups": strings.Join(names, ",")})
	b.dir = b.Keep
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "git-knowledge-bench-"))
		defer func() { check(os.RemoveAll(b.dir)) }()
	}
	b.isolate()
	fmt.Printf("%s/%s, %d cores, %s, %s, %s.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(),
		place(b.dir).sh("git version"), place(b.dir).sh("jq --version"))
	if b.CPU {
		fmt.Print("All times are CPU time, unless a row says otherwise.\n\n")
	}
	fmt.Println("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|")
	for _, group := range groups {
		if len(b.Rows) == 0 || slices.Contains(b.Rows, group.name) {
			group.run(&b)
		}
	}
}

// isolate leaves this process, and so its children, nothing of the user's but the PATH.
func (b *bench) isolate() {
	for _, tool := range []string{"git", "jq", "find", "nice"} {
		if _, err := exec.LookPath(tool); err != nil {
			log.Panicf("bench: %s is needed; install it, or add it to PATH", tool)
		}
	}
	bin := b.fresh("bin")
	path := os.Getenv("PATH")
	check(os.Symlink(b.Binary, bin.path("git-knowledge")))
	os.Clearenv()
	check(cmp.Or(os.Setenv("PATH", string(bin)+":"+path), os.Setenv("GIT_CONFIG_NOSYSTEM", "1")))
	b.newHome()
}

// clock returns the time by which short commands are compared.
func (b *bench) clock(u usage) time.Duration {
	if b.CPU {
		return u.cpu
	}
	return u.wall
}

// A figure is a measurement, with the words that report it.
type figure struct {
	value float64
	text  string
}

func timed(d time.Duration, what string) figure {
	text := fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	if d >= time.Second {
		text = fmt.Sprintf("%.2f s", d.Seconds())
	}
	return figure{d.Seconds(), strings.TrimSpace(text + " " + what)}
}

func sized(bytes int64, what string) figure {
	text := fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	if bytes >= 1e6 {
		text = fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	return figure{float64(bytes), strings.TrimSpace(text + " " + what)}
}

func counted(n int, what string) figure {
	return figure{float64(n), strings.TrimSpace(fmt.Sprint(n, " ", what))}
}

// row prints a line of the table. The ratio should be at most limit, if that is not 0.
func row(work string, measured, baseline figure, limit float64) {
	ratio := measured.value / baseline.value
	target := ""
	if limit > 0 {
		target = fmt.Sprint("≤ ", limit)
		if ratio > limit {
			target += ", **missed**"
		}
	}
	fmt.Printf("| %s | %s | %s | %.3g | %s |\n", work, measured.text, baseline.text, ratio, target)
}

// check ends the run, by a panic so that the scratch folder is removed.
func check(err error) {
	if err != nil {
		log.Panic("bench: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
