package extract

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A log that lies in a worktree may be a file of the project, which anyone who
// can commit may have written. Only its sessions that were added here are ours.

// A delivery is what came from elsewhere of one file.
type delivery struct {
	links []string // of its sessions
	all   bool     // its sessions cannot be told apart
}

// receivedIn returns a test of whether a log came with a clone or a pull.
func (p *Project) receivedIn(ctx context.Context) func(logfile.Log) bool {
	var mu sync.Mutex
	deliveries := map[string]delivery{}
	return func(log logfile.Log) bool {
		mu.Lock()
		defer mu.Unlock()
		d, known := deliveries[log.Path]
		if !known {
			d = p.deliveryOf(ctx, log.Path)
			deliveries[log.Path] = d
		}
		return d.all || slices.ContainsFunc(log.Links, func(link string) bool { return slices.Contains(d.links, link) })
	}
}

func (p *Project) deliveryOf(ctx context.Context, file string) (d delivery) {
	var tree git.Worktree
	var name string
	for _, t := range p.worktrees() {
		if below, err := filepath.Rel(t.Path, file); err == nil && filepath.IsLocal(below) && len(t.Path) > len(tree.Path) {
			tree, name = t, filepath.ToSlash(below)
		}
	}
	if name == "" {
		return d
	}
	tip := cmp.Or(tree.Branch, "HEAD")
	if _, untracked := p.repo.Run(ctx, "cat-file", "-e", tip+":"+name); untracked != nil {
		return d
	}
	changes, err := p.repo.Run(ctx, "rev-list", tip, "--", ":(top,literal)"+name)
	made := p.madeHere(ctx)
	commits := slices.DeleteFunc(strings.Fields(changes), func(commit string) bool { return made[commit] })
	if len(commits) == 0 {
		return delivery{all: err != nil}
	}
	blob := commits[0] + ":" + name
	logs, err := Identify(logfile.Snapshot(file, func() (io.ReadCloser, error) { return p.openBlobs(ctx, []string{blob}) }))
	for _, log := range logs {
		d.links = append(d.links, log.Links...)
	}
	d.all = err != nil && !errors.Is(err, ErrEmpty) // such as a link to a file elsewhere
	return d
}

// madeHere returns the commits that the reflogs say were written in this clone.
func (p *Project) madeHere(ctx context.Context) map[string]bool {
	out, _ := p.repo.Run(ctx, "log", "--walk-reflogs", "--all", "--no-show-signature", "--format=%H %gs") // without reflogs, none is known to be
	made := map[string]bool{}
	for line := range strings.Lines(out) {
		commit, action, _ := strings.Cut(line, " ")
		action, _, _ = strings.Cut(action, ":")
		if strings.HasPrefix(action, "commit") || strings.HasSuffix(action, "(pick)") {
			made[commit] = true
		}
	}
	return made
}
