package extract

import (
	"bufio"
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
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Tenancy says whose a session is that was found in one of our folders.
type Tenancy uint8

// The tenancies, from the surest that it is ours.
const (
	Current   Tenancy = iota
	Returning         // it is older than this clone, but worked on its files or made its commits
	Earlier           // it is older than this repository, and shows no sign of being of this or another
	Former            // it is of a repository that stood in the folder before
)

// TenancyOf judges a located session. Age alone says little: people clone again,
// and work for a while before the first commit.
func (p *Project) TenancyOf(ctx context.Context, s *transcript.Session) Tenancy {
	const fewestStrange = 3
	if p.arrival == nil || s.End.IsZero() {
		return Current
	}
	arrived, certain := p.arrival()
	sinceArrival := !arrived.IsZero() && !s.End.Before(arrived)
	if sinceArrival || !certain && !s.End.Before(p.firstCommit()) {
		return Current
	}
	ours, strange := p.filesOf(s)
	commits := s.Commits()
	if s.Remote != "" && p.hasRemote(s.Remote) || ours > 0 && ours >= len(strange) || p.hasAny(ctx, commits) {
		return Returning
	}
	otherRemote := s.Remote != "" && len(p.repo.RemoteURLs()) > 0
	otherFiles := len(strange) >= fewestStrange && !p.Empty()
	// A new clone lacks the commits that were squashed, so alone they say nothing.
	otherCommits := len(commits) > 0 && (len(strange) > 0 || s.End.Before(p.firstCommit()))
	if ours == 0 && (otherRemote || otherFiles || otherCommits) && !p.everHad(ctx, strange) {
		return Former
	}
	return Earlier
}

// Empty reports whether the repository tracks no file yet, by which a session could be known for its own.
func (p *Project) Empty() bool { return len(p.tracked()) == 0 }

// everHad reports whether any commit has had one of the files.
func (p *Project) everHad(ctx context.Context, files []string) bool {
	const most = 50
	if len(files) == 0 {
		return false
	}
	out, _ := p.repo.Run(ctx, append([]string{"--literal-pathspecs", "rev-list", "-1", "--all", "--"}, files[:min(len(files), most)]...)...) // it has no answer before the first commit
	return out != ""
}

func (p *Project) hasRemote(remote string) bool {
	return slices.ContainsFunc(p.repo.RemoteURLs(), func(url string) bool { return logpath.RemoteKey(url) == logpath.RemoteKey(remote) })
}

// everywhere holds the names of files that say nothing of whose they are.
var everywhere = text.Words(`README.md AGENTS.md CLAUDE.md GEMINI.md CHANGELOG.md LICENSE Makefile Dockerfile .gitignore .env.example
	package.json package-lock.json tsconfig.json pyproject.toml requirements.txt go.mod go.sum Cargo.toml Cargo.lock pom.xml Gemfile`)

// filesOf counts the files that a session read or changed and that we track. It returns the others.
func (p *Project) filesOf(s *transcript.Session) (ours int, strange []string) {
	for _, file := range s.Touched() {
		switch {
		case everywhere[path.Base(file)]:
		case p.tracked()[file]:
			ours++
		default:
			strange = append(strange, file)
		}
	}
	return ours, strange
}

func (p *Project) hasAny(ctx context.Context, commits []string) bool {
	if len(commits) == 0 {
		return false
	}
	out, err := p.repo.Feed(ctx, strings.NewReader(strings.Join(commits, "\n")+"\n"), "cat-file", "--batch-check")
	return err != nil || strings.Contains(out, " commit ") // without an answer, no session is passed over
}

// arrivalOf returns the time of the oldest entry in HEAD's reflog, and whether
// that is the clone or the first commit itself, which has not yet expired.
func arrivalOf(repo *git.Repo) (at time.Time, first bool) {
	file, err := os.Open(filepath.Join(repo.CommonDir, "logs", "HEAD"))
	if err != nil {
		return at, false
	}
	defer func() { _ = file.Close() }()               // it was only read
	line, _ := bufio.NewReader(file).ReadString('\n') // an empty reflog has no fields
	head, _, _ := strings.Cut(line, "\t")
	fields := strings.Fields(head)
	if len(fields) < 4 {
		return at, false
	}
	return unixTime(fields[len(fields)-2]), strings.Trim(fields[0], "0") == ""
}

// firstCommitOf returns when the oldest commit was written, or the zero time if that is not known.
func firstCommitOf(ctx context.Context, repo *git.Repo) (first time.Time) {
	if _, err := os.Stat(filepath.Join(repo.CommonDir, "shallow")); err == nil {
		return first
	}
	out, _ := repo.Run(ctx, "log", "--max-parents=0", "--no-show-signature", "--format=%at", "HEAD", "--branches", "--") // it fails before the first commit
	for seconds := range strings.FieldsSeq(out) {
		if at := unixTime(seconds); first.IsZero() || at.Before(first) {
			first = at
		}
	}
	return first
}

func unixTime(seconds string) time.Time {
	n, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(n, 0)
}
