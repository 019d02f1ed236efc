package mine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// A modelCheckout holds a model's claims against the repository as it is today.
type modelCheckout struct {
	top        string
	gate       *gate.Gate
	statements func() []string
	book       *notebook.Book
	records    map[string]*format.Session
	unmerged   []string // local branches
}

func newModelCheckout(ctx context.Context, repo *git.Repo, catalog *gitstore.Catalog, records map[string]*format.Session) *modelCheckout {
	c := &modelCheckout{top: repo.Top, gate: gate.New(ctx, repo, catalog), records: records, statements: sync.OnceValue(checkout.New(ctx, repo).Statements)}
	c.book, _ = notebook.Read(repo)                                                                                // the rules' run has named any fault
	branches, _ := repo.Run(ctx, "for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2)", "refs/heads") // it fails before the first commit
	c.unmerged = strings.Fields(branches)
	return c
}

func (c *modelCheckout) Instructions() []string { return c.statements() }

func (c *modelCheckout) Lacks(s *transcript.Session) []string {
	if c.top == "" || slices.Contains(c.unmerged, s.Branch) {
		return nil
	}
	return slices.DeleteFunc(s.Edited(s.Events), func(file string) bool {
		_, err := os.Lstat(filepath.Join(c.top, file))
		return !os.IsNotExist(err)
	})
}

// noted is the reason to drop a claim that would put a private note on the ref.
const noted gate.Doubt = "already in a note that waits for review"

func (c *modelCheckout) Check(f *format.Finding) gate.Doubt {
	if echoOf(c.book)(f) {
		return noted
	}
	if f.Trigger != "" { // an error shows that the instructions were not enough, and its paths need not exist
		return ""
	}
	doubt := c.gate.Check(f)
	// The code of a branch that has yet to land is not gone. Such a finding is withheld until it does.
	if doubt == gate.Gone && slices.ContainsFunc(f.Evidence, c.isOnABranch) {
		return ""
	}
	return doubt
}

func (c *modelCheckout) isOnABranch(e format.Evidence) bool {
	record := c.records[e.Session]
	return record != nil && slices.Contains(c.unmerged, record.Branch)
}
