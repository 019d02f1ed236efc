// Package checkout knows what the work tree holds and says. A [Checker] tells,
// offline, which findings are stale. What cannot be checked is unknown, and
// unknown is not stale.
package checkout

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/habit"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Checker checks findings against one worktree. It remembers what it read, so
// make a new one when the checkout may have changed.
type Checker struct {
	ctx     context.Context
	repo    *git.Repo
	tracked func() []string // sorted
	fates   map[string]string
	tasks   map[string]*manifest

	pace         pace
	spent        time.Duration // in history, on names
	traced       time.Duration // and on fates
	loaded       *memo         // see [Checker.memo]
	habits       func() habit.Log
	presences    map[string]presence      // by name
	instructions map[string]*instructions // by folder
}

// New returns a checker for repo's worktree.
func New(ctx context.Context, repo *git.Repo) *Checker {
	c := &Checker{ctx: ctx, repo: repo, fates: map[string]string{}, tasks: map[string]*manifest{},
		presences: map[string]presence{}, instructions: map[string]*instructions{},
		tracked: sync.OnceValue(func() []string {
			out, _ := repo.Run(ctx, "ls-files", "-z") // without a list, paths are unknown
			return slices.Sorted(slices.Values(git.SplitNUL(out)))
		})}
	c.habits = sync.OnceValue(func() habit.Log {
		log, _ := habit.Load(repo) // without one, nothing was given up
		return log
	})
	return c
}

// Hurried is like [New], for a caller that cannot wait for the history or write.
// What git cannot tell at once is as an earlier checker found it.
func Hurried(ctx context.Context, repo *git.Repo) *Checker {
	c := New(ctx, repo)
	c.pace = hurried
	return c
}

// Survey checks findings with no one waiting, so that later checkers find git's answers ready.
func Survey(ctx context.Context, repo *git.Repo, findings []*format.Finding) {
	c := New(ctx, repo)
	c.pace = thorough
	c.Check(findings)
	if m := c.memo(); !m.pages[0].Surveyed {
		m.pages[0].Surveyed, m.changed = true, true
		c.saveMemo()
	}
}

// A pace says how long a checker may wait for git.
type pace int

const (
	patient pace = iota
	hurried
	thorough
)

// patiently bounds one question to the history, and all that have added to spent
// together, which in a hurry may take only so long. After that, a name is unknown.
func (c *Checker) patiently(spent *time.Duration, inHurry time.Duration) (context.Context, context.CancelFunc) {
	const each, inAll = 2 * time.Second, 20 * time.Second
	limit := min(each, inAll-*spent)
	switch c.pace {
	case thorough:
		return context.WithCancel(c.ctx)
	case hurried:
		limit = inHurry - *spent
	}
	start := time.Now()
	ctx, cancel := context.WithTimeout(c.ctx, limit)
	return ctx, func() {
		cancel()
		*spent += time.Since(start)
	}
}

// State is what the checkout says of a finding.
type State struct {
	Reason  string            // why it is stale; empty if it is not
	Renamed map[string]string // the present names of its paths that moved
}

func (s *State) rename(was, now string) {
	if s.Renamed == nil {
		s.Renamed = map[string]string{}
	}
	s.Renamed[was] = now
}

// reliedOn returns the names without which a finding does not hold. An error's need not
// exist, and a person may well write of what is to come, or is on another branch.
func reliedOn(f *format.Finding) (names []name) {
	if f.Key != "" || f.Trigger != "" || f.Kind == format.Question {
		return nil
	}
	names = namesIn(f.Content)
	for i := range names {
		names[i].firm = names[i].firm && f.Miner != format.PersonMiner
	}
	return names
}

// Check returns the state of each finding.
func (c *Checker) Check(findings []*format.Finding) []State {
	states := make([]State, len(findings))
	if c.repo.Top == "" {
		return states
	}
	defer c.saveMemo()
	var missing []string
	for _, f := range findings {
		for _, p := range append(scripts(f), f.Paths...) {
			if _, traced := c.fates[p]; !traced && !c.exists(p) {
				missing = append(missing, p)
			}
		}
	}
	c.trace(missing)
	names := make([][]name, len(findings))
	for i, f := range findings {
		names[i] = reliedOn(f)
	}
	c.lookUp(slices.Concat(names...))
	for i, f := range findings {
		for _, p := range append(scripts(f), f.Paths...) {
			switch now, traced := c.fates[p]; {
			case !traced || now == p:
			case now == "":
				states[i].Reason = p + " is gone"
			case slices.Contains(scripts(f), p):
				states[i].Reason = fmt.Sprintf("%s is now %s", p, now)
			default:
				states[i].rename(p, now)
			}
		}
		if states[i].Reason == "" {
			states[i].Reason = cmp.Or(c.missingTask(f), c.givenUp(f))
		}
		c.judgeNames(names[i], &states[i])
	}
	return states
}

// exists reports whether a path is on disk or, as in a sparse checkout, only
// tracked. It is true too for what cannot be checked.
func (c *Checker) exists(p string) bool {
	p = path.Clean(p)
	if !filepath.IsLocal(p) || strings.ContainsAny(p, "*?[") {
		return true
	}
	if c.onDisk(p) {
		return true
	}
	key := "tracked " + p // to list the files takes long if they are many
	answer, known := c.memo().now(key)
	if !known || c.pace != hurried {
		answer.Standing = gone
		if c.isTracked(p) {
			answer.Standing = present
		}
		c.memo().put(key, answer)
	}
	return answer.Standing == present
}

func (c *Checker) isTracked(p string) bool {
	files := c.tracked()
	_, isFile := slices.BinarySearch(files, p)
	i, _ := slices.BinarySearch(files, p+"/")
	isFolder := i < len(files) && strings.HasPrefix(files[i], p+"/")
	return len(files) == 0 || isFile || isFolder
}

// recommended returns the commands that a finding tells its reader to run: its
// fix or, unless it is about a failure, the commands in its content.
func recommended(f *format.Finding) (commands []shell.Command) {
	lines := []string{f.Fix}
	if f.Fix == "" && f.Trigger == "" && f.Kind != format.AntiPattern {
		lines = append(lines, text.CodeSpans(strings.SplitN(f.Content, "; it runs ", 2)[0])...)
	}
	for _, line := range lines {
		if strings.Contains(line, " ") || strings.HasPrefix(line, "./") || line == f.Fix {
			commands = append(commands, shell.Parse(strings.NewReplacer("<path>", "", "<name>", "").Replace(line))...)
		}
	}
	return commands
}

// scripts returns the files that a finding's commands run.
func scripts(f *format.Finding) (files []string) {
	// A quirk's fix is one sample: `python3` is the cure whatever script it ran.
	if f.Kind == format.ToolQuirk && !strings.Contains(f.Content, f.Fix) {
		return nil
	}
	for _, cmd := range recommended(f) {
		tool := cmd.Tool()
		// Without an extension it may be a program that a build makes.
		if !tool.IsScript() || path.Ext(tool.Task) == "" {
			continue
		}
		elsewhere := inContainer(tool) || strings.ContainsAny(tool.Task[:1], "/~")
		if !cmd.Dynamic && !elsewhere {
			files = append(files, path.Join(f.Dir, cmd.Dir, tool.Task))
		}
	}
	return files
}

// inContainer reports whether a command runs where paths are not the checkout's.
func inContainer(tool shell.Tool) bool {
	return slices.ContainsFunc(tool.Launcher, func(word string) bool { return strings.HasPrefix(word, "docker") || word == "podman" })
}
