package mine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A touch is something a session did that a commit may come of: an edit of a
// file or, with no file, a `git commit` whose result is not yet in the log.
type touch struct {
	File pathHash
	Time int64
}

// How long after a touch its commit may be made, in seconds.
const editReach, commitReach = 24 * 60 * 60, 10 * 60

func touches(s *transcript.Session) (list []touch) {
	for i := range s.Events {
		e := &s.Events[i]
		for _, file := range s.Edited(s.Events[i : i+1]) {
			list = append(list, touch{hashPath(file), e.Time.Unix()})
		}
		stillRunning := e.Status == transcript.Unknown && i >= len(s.Events)-3
		if !stillRunning || !strings.Contains(e.Command, "git commit") {
			continue
		}
		if _, inside := s.Path(e.Dir, "."); inside {
			list = append(list, touch{Time: e.Time.Unix()})
		}
	}
	return slices.Compact(list)
}

type commit struct {
	id   string
	time int64 // the author's, which a rebase keeps
}

// links returns, by session, the commits that it led to.
func (r *run) links(ctx context.Context) map[string][]string {
	links := map[string][]string{}
	maps.Copy(links, r.linksByTime(ctx))
	for file, commits := range r.trailers {
		for _, name := range r.logs.sessionsIn(file) {
			links[name] = append(links[name], commits...)
		}
	}
	r.followRewrites(ctx, links)
	return links
}

// sessionsIn returns the names of the sessions that a mined file holds, without their forks.
func (c *logCache) sessionsIn(file string) (names []string) {
	entry := c.Entries[hashPath(file)]
	if entry == nil {
		return nil
	}
	for _, log := range entry.Logs {
		for name := range log.Sessions {
			_, id, _ := strings.Cut(name, "/")
			if len(log.Sessions) == 1 || slices.Contains(log.Links, string(format.KeyID(id))) {
				names = append(names, name)
			}
		}
	}
	return names
}

// linksByTime returns, by session, the user's commits that its touches led to: for an
// edit, the first commit after it that changes the file.
func (r *run) linksByTime(ctx context.Context) map[string][]string {
	since := time.Now().Unix()
	maps.DeleteFunc(r.logs.Open, func(_ string, list []touch) bool { return len(list) == 0 })
	for _, list := range r.logs.Open {
		since = min(since, max(list[0].Time, 0))
	}
	if len(r.logs.Open) == 0 {
		return nil
	}
	commits := r.commitsSince(ctx, since)
	links := map[string][]string{}
	for name, list := range r.logs.Open {
		for _, t := range list {
			changes := commits[t.File]
			reach := int64(editReach)
			if t.File == (pathHash{}) {
				reach = commitReach
			}
			i, _ := slices.BinarySearchFunc(changes, t.Time, func(c commit, at int64) int { return cmp.Compare(c.time, at) })
			if i < len(changes) && changes[i].time <= t.Time+reach && !slices.Contains(links[name], changes[i].id) {
				links[name] = append(links[name], changes[i].id)
			}
		}
		// A session stays open for a while longer, for an amend or a rebase.
		if list[len(list)-1].Time < time.Now().Unix()-3*editReach {
			delete(r.logs.Open, name)
			r.logs.changed = true
		}
	}
	return links
}

// commitsSince lists the user's commits on local branches, oldest first, by
// each file they change, and all of them under the zero hash.
func (r *run) commitsSince(ctx context.Context, since int64) map[pathHash][]commit {
	repo := r.store.Repo()
	args := []string{"log", "-z", "--format=%x01%H %at %ae", "--name-only", "--root", "--no-renames", "--no-merges", "--no-show-signature",
		"--max-count=2000", "--max-age=" + strconv.FormatInt(since, 10), "--ignore-missing",
		"--exclude=" + strings.TrimPrefix(r.store.Ref(), "refs/heads/"), "--exclude=knowledge-review/*", "--branches", "HEAD", "--"}
	// Links are a courtesy: a clone without the trees to compare goes without them.
	out, _ := repo.Run(ctx, args...)
	email := repo.Config("user.email")
	commits := map[pathHash][]commit{}
	for _, entry := range slices.Backward(strings.Split(out, "\x01")[1:]) {
		fields := git.SplitNUL(entry)
		head := append(strings.Fields(fields[0]), "", "")
		at, err := strconv.ParseInt(head[1], 10, 64)
		anothers := email != "" && !strings.EqualFold(email, head[2])
		if err != nil || anothers {
			continue
		}
		commits[pathHash{}] = append(commits[pathHash{}], commit{head[0], at})
		for _, file := range fields[1:] {
			key := hashPath(strings.TrimPrefix(file, "\n"))
			commits[key] = append(commits[key], commit{head[0], at})
		}
	}
	for _, list := range commits {
		slices.SortStableFunc(list, func(a, b commit) int { return cmp.Compare(a.time, b.time) })
	}
	return commits
}

// expand gives the commit ids that sessions printed their full length, where
// this repository has the commit.
func (r *run) expand(ctx context.Context) {
	var ids []*string
	var request strings.Builder
	for _, m := range r.mined {
		for i, id := range m.Record.Commits {
			ids = append(ids, &m.Record.Commits[i])
			request.WriteString(id + "\n")
		}
	}
	if len(ids) == 0 {
		return
	}
	out, _ := r.store.Repo().Feed(ctx, strings.NewReader(request.String()), "cat-file", "--batch-check") // else they stay short
	for i, line := range strings.Split(out, "\n") {
		fields := strings.Fields(line)
		isCommit := len(fields) == 3 && fields[1] == "commit"
		if isCommit && i < len(ids) && strings.HasPrefix(fields[0], *ids[i]) {
			*ids[i] = fields[0]
		}
	}
}

// uniteCommits returns the ids in any of the lists, sorted, without those that abbreviate another.
func uniteCommits(lists ...[]string) (united []string) {
	const most = 200
	all := slices.Sorted(slices.Values(slices.Concat(lists...)))
	for i, id := range all {
		if len(united) < most && (i+1 == len(all) || !strings.HasPrefix(all[i+1], id)) {
			united = append(united, id)
		}
	}
	return united
}
