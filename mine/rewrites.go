package mine

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// followRewrites adds to links the commits of HEAD that have taken in a session's
// commit, by a fixup, a squash or a rebase. It goes by what they change, since a
// forge tells no hook. Links are a courtesy, so it gives up where git fails.
func (r *run) followRewrites(ctx context.Context, links map[string][]string) {
	const mostCommits, mostFiles = 200, 200
	if !r.logs.moved && len(r.mined) == 0 {
		return
	}
	repo := r.store.Repo()
	sessions := r.recentLinks(ctx, links)
	if len(sessions) == 0 {
		return
	}
	ids := strings.Join(slices.Sorted(maps.Keys(sessions)), "\n")
	apart, _ := repo.Feed(ctx, strings.NewReader(ids+"\n^HEAD\n"), "rev-list", "--ignore-missing", "--stdin")
	left := slices.DeleteFunc(strings.Fields(apart), func(id string) bool { return sessions[id] == nil })
	if len(left) == 0 {
		return
	}
	originals, _ := repo.Patches(ctx, append([]string{"--no-walk"}, left[:min(len(left), mostCommits)]...), nil)
	since := time.Now().Unix()
	files := map[string]bool{}
	for _, original := range originals {
		since = min(since, original.Committed)
		for _, line := range original.Lines {
			if len(files) < mostFiles {
				files[line.File] = true
			}
		}
	}
	if len(files) == 0 {
		return
	}
	later, _ := repo.Patches(ctx, []string{"--max-count=" + strconv.Itoa(mostCommits), "--max-age=" + strconv.FormatInt(since, 10), "HEAD"}, slices.Sorted(maps.Keys(files)))
	for _, heir := range later {
		changed := map[git.Line]bool{}
		for _, line := range heir.Lines {
			changed[line] = true
		}
		for _, original := range originals {
			if heir.Committed < original.Committed || !takesIn(heir, changed, original) {
				continue
			}
			for _, name := range sessions[original.ID] {
				links[name] = append(links[name], heir.ID)
			}
		}
	}
}

// recentLinks returns, by commit, this clone's sessions of the last weeks that led to it.
func (r *run) recentLinks(ctx context.Context, links map[string][]string) map[string][]string {
	const longestReview = 60 * 24 * time.Hour
	catalog, err := r.store.Catalog(ctx)
	if err != nil {
		return nil
	}
	recent := map[string]bool{}
	for log := range r.logs.logs {
		for name, ended := range log.Sessions {
			recent[name] = time.Since(time.Unix(ended, 0)) < longestReview
		}
	}
	sessions := map[string][]string{}
	add := func(name string, ids []string) {
		for _, id := range ids {
			if recent[name] && fullID().MatchString(id) {
				sessions[id] = append(sessions[id], name)
			}
		}
	}
	for _, s := range catalog.Records() {
		add(s.Name, s.Commits)
	}
	for _, m := range r.mined {
		add(m.Record.Name, m.Record.Commits)
	}
	for name, ids := range links {
		add(name, ids)
	}
	return sessions
}

var fullID = text.Pattern(`^[0-9a-f]{40,64}$`)

// takesIn reports whether heir, which changes those lines, makes most of the
// original's change. If later work rewrote that, a squash still lists the original.
func takesIn(heir git.Patch, changed map[git.Line]bool, original git.Patch) bool {
	const fewestBytes, shortestSubject = 16, 10 // any two commits may add "import os", or be called "wip"
	total, shared := 0, 0
	for _, line := range original.Lines {
		total += len(line.Text)
		if changed[line] {
			shared += len(line.Text)
		}
	}
	subject := text.FirstLine(original.Message)
	listed := strings.Contains(heir.Message, "commit "+original.ID) && strings.HasPrefix(heir.Message, "Squashed commit") ||
		len(subject) >= shortestSubject && strings.Contains(heir.Message+"\n", "\n* "+subject+"\n") && sharesFile(heir, original)
	target, isFixup := strings.CutPrefix(subject, "fixup! ")
	named := subject == text.FirstLine(heir.Message) || isFixup && target == text.FirstLine(heir.Message)
	return listed || 2*shared > total && (shared >= fewestBytes || named)
}

func sharesFile(a, b git.Patch) bool {
	return len(b.Lines) > 0 && slices.ContainsFunc(a.Lines, func(line git.Line) bool { return line.File == b.Lines[0].File })
}
