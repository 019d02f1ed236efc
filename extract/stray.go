package extract

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A Verdict is what the work of a [Stray] session says of whose it is.
type Verdict struct {
	Ours    bool   // it worked in a worktree, or its work is in the repository
	Strange bool   // its files, commits or remote are unknown here
	Rival   bool   // it is strange for more than its files, so its folder has held another repository
	Dir     string // where it started
	Root    string // if it is ours: its checkout, if that is gone and is likely to have held no other
	Why     Reason // if it is not ours
}

// Examine judges a located session that did not start in a worktree. Names of
// files prove nothing by themselves, as projects of one kind share many.
func (p *Project) Examine(ctx context.Context, s *transcript.Session) Verdict {
	const fewestStrange = 3
	v := Verdict{Dir: s.Dir, Why: p.whyNotStray(s.Dir)}
	if _, ours := p.localRoot(filepath.FromSlash(s.Checkout())); ours && !isGone(s.Checkout()) {
		return Verdict{Ours: true, Dir: s.Dir}
	}
	if v.Why == Above && !isGone(s.Checkout()) {
		return v
	}
	known, strange := p.filesOf(s)
	otherRemote := s.Remote != "" && len(p.repo.RemoteURLs()) > 0 && !p.hasRemote(s.Remote)
	committed := len(s.Commits()) > 0
	familiar := !otherRemote && known > 0 && known >= len(strange)
	v.Ours = p.hasCommitOf(ctx, s) || familiar && (p.hasBranch(ctx, s.Branch) || p.hasLinesOf(ctx, s)) ||
		!otherRemote && !committed && p.hasQuietCommitOf(s)
	switch {
	case v.Ours && p.heldNoOther(s.Checkout()):
		v.Root = s.Checkout()
	case v.Ours:
	case familiar:
		v.Why = Undecided
	default:
		v.Rival = otherRemote || committed
		v.Strange = v.Rival || len(strange) >= fewestStrange
	}
	return v
}

// WasIn reports whether dir, which is gone, was in our worktree when that was at root.
func (p *Project) WasIn(root, dir string) bool {
	root, dir = logpath.Slashed(root), logpath.Slashed(dir)
	if !logpath.Within(root, dir) || !isGone(dir) {
		return false
	}
	_, ours := p.localRoot(filepath.Join(p.repo.Top, dir[len(root):])) // a nested repository has moved along
	return ours || p.repo.Top == ""
}

// Lost reports whether another repository now stands where a worktree was.
func (p *Project) Lost(root string) bool {
	top, _, found := git.Enclosing(root)
	if !found || top != root {
		return false
	}
	_, ours := p.localRoot(root)
	return !ours
}

// heldNoOther tells a person's own folder, or one named for the project, from
// such as /workspace, where containers mount any.
func (p *Project) heldNoOther(root string) bool {
	home, err := os.UserHomeDir()
	personal := err == nil && logpath.Within(logpath.Slashed(home), root)
	named := slices.Contains(p.names(), path.Base(root)) && path.Dir(root) != "/"
	return isGone(root) && (personal || named)
}

// hasCommitOf reports whether we have a commit that git printed in the session,
// be it on no branch any more. So short an id may be another's, so the subject must fit.
func (p *Project) hasCommitOf(ctx context.Context, s *transcript.Session) bool {
	ids := s.Commits()
	if len(ids) == 0 {
		return false
	}
	out, _ := p.repo.Feed(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), // without an answer, nothing is proven
		"log", "--no-walk", "--ignore-missing", "--no-show-signature", "--format=%H %s", "--stdin")
	for line := range strings.Lines(out) {
		full, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		at := slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(full, id) })
		if at >= 0 && slices.ContainsFunc(s.Events, func(e transcript.Event) bool { return strings.Contains(e.Output, ids[at]+"] "+subject) }) {
			return true
		}
	}
	return false
}

// hasQuietCommitOf reports whether a commit here was written when the session ran `git commit`, with its subject.
func (p *Project) hasQuietCommitOf(s *transcript.Session) bool {
	const slack, shortest = 2 * time.Minute, 10 // "wip" could be anybody's
	for at, subject := range s.CommitSubjects {
		near := func(written time.Time) bool { return written.Sub(at).Abs() <= slack }
		if len(subject) >= shortest && slices.ContainsFunc(p.subjects()[subject], near) {
			return true
		}
	}
	return false
}

// subjectsOf returns when the latest commits were written, by subject.
func subjectsOf(ctx context.Context, repo *git.Repo) map[string][]time.Time {
	out, _ := repo.Run(ctx, "log", "--branches", "--remotes", "--reflog", "--max-count=20000", "--no-show-signature", "--format=%at %s") // there may be no commit
	subjects := map[string][]time.Time{}
	for line := range strings.Lines(out) {
		seconds, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		subjects[subject] = append(subjects[subject], unixTime(seconds))
	}
	return subjects
}

// hasBranch reports whether we have or have merged a branch, with a name that not every repository has.
func (p *Project) hasBranch(ctx context.Context, name string) bool {
	if slices.Contains([]string{"", "HEAD", "main", "master", "trunk", "dev", "develop", "development", "next", "staging", "production"}, name) {
		return false
	}
	// Without an answer, nothing is proven.
	refs, _ := p.repo.Run(ctx, "for-each-ref", "--format=%(refname)", "refs/heads/"+name, "refs/remotes/*/"+name)
	merges, _ := p.repo.Run(ctx, "log", "--walk-reflogs", "--max-count=1", "--format=%H", "--fixed-strings", "--grep-reflog=merge "+name+":", "HEAD", "--")
	return strings.Contains(refs+"\n", "/"+name+"\n") || merges != ""
}

// hasLinesOf reports whether most of the lines that the session wrote were added
// to the same files here, in the weeks after it or in the work tree.
func (p *Project) hasLinesOf(ctx context.Context, s *transcript.Session) bool {
	const shortest, fewest, mostFiles, reach = 16, 2, 50, 14 * 24 * time.Hour
	written := map[git.Line]bool{}
	var files []string
	for i := range s.Events {
		e := &s.Events[i]
		for _, file := range s.Edited(s.Events[i : i+1]) {
			for line := range strings.Lines(e.New) {
				line = strings.TrimSpace(line)
				if len(line) >= shortest && !strings.Contains(e.Old, line) && !everywhere[path.Base(file)] {
					written[git.Line{File: file, Text: line, Added: true}] = true
					files = append(files, file)
				}
			}
		}
	}
	if len(written) < fewest || s.Start.IsZero() {
		return false
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	files = files[:min(len(files), mostFiles)]
	// Without an answer, nothing is proven.
	patches, _ := p.repo.Patches(ctx, []string{"--branches", "--remotes", "--max-count=200",
		"--max-age=" + strconv.FormatInt(s.Start.Unix(), 10), "--min-age=" + strconv.FormatInt(s.End.Add(reach).Unix(), 10)}, files)
	added, _ := p.repo.Uncommitted(ctx, files)
	for _, patch := range patches {
		added = append(added, patch.Lines...)
	}
	total := len(written)
	for _, line := range added {
		delete(written, line)
	}
	found := total - len(written)
	return found >= fewest && 2*found > total
}
