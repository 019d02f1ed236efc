// Package share sends this clone's conversations to the remote, and receives those of other
// clones. [Push] and [Pull] are the entry points; docs/format.md describes the ref.
//
// Both compare the remote's list of files with a [ledger], so either can be killed
// at any moment and run again, and reads or writes only the conversations that differ.
package share

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// A session has one file on the ref: its conversation, or one that says that it was withdrawn.
const (
	conversationEnding = ".jsonl"
	withdrawalEnding   = ".withdrawn"
)

func pathOf(session, ending string) string {
	return string(format.SessionID(session)[:2]) + "/" + strings.Replace(session, "/", ".", 1) + ending
}

// A listing is what the ref holds.
type listing struct {
	commit        string            // "" if there is no ref
	conversations map[string]string // their blobs, by session
	withdrawn     map[string]bool
}

// listingOf passes over any file that is not where [pathOf] puts it.
func listingOf(commit string, files map[string]string) listing {
	const longestName = 200 // leaves room for the endings in a file's name
	l := listing{commit, make(map[string]string, len(files)), map[string]bool{}}
	for path, blob := range files {
		_, name, _ := strings.Cut(path, "/")
		agent, rest, _ := strings.Cut(name, ".")
		id, ending, _ := strings.Cut(rest, ".")
		switch session := agent + "/" + id; {
		case !format.ValidSessionName(session) || len(session) > longestName || path != pathOf(session, "."+ending):
		case "."+ending == conversationEnding:
			l.conversations[session] = blob
		case "."+ending == withdrawalEnding:
			l.withdrawn[session] = true
		}
	}
	for session := range l.withdrawn {
		delete(l.conversations, session)
	}
	return l
}

// A Problem says why a conversation did not travel.
type Problem struct {
	Session string `json:"session"`
	Reason  string `json:"reason"`
}

// A clone is this side of an exchange.
type clone struct {
	store   *gitstore.Store
	catalog *gitstore.Catalog
	archive archive.Archive
	ledger  *ledger
}

func cloneOf(ctx context.Context, store *gitstore.Store) (c clone, err error) {
	c = clone{store: store, archive: archive.Of(store.Repo())}
	c.catalog, err = store.Catalog(ctx)
	return c, err
}

func (c *clone) rejected(session string) bool { return c.catalog.Rejected(format.SessionID(session)) }

// withRemote calls use with what the remote holds, and again if someone else
// pushes first or the local copy is damaged.
func (c *clone) withRemote(ctx context.Context, use func(*gitstore.Annex, listing) error) error {
	const mostAttempts = 40
	annex, err := c.store.OpenAnnex(ctx)
	if err != nil {
		return err
	}
	defer annex.Close()
	try := func() (err error) {
		if c.ledger, err = readLedger(c.store); err != nil {
			return err
		}
		tip, err := annex.Fetch(ctx)
		if err != nil {
			return err
		}
		files, err := annex.Files(ctx, tip)
		if err != nil {
			return err
		}
		return use(annex, listingOf(tip, files))
	}
	mended := false
	for attempt := 1; ; attempt++ {
		switch err := try(); {
		case err == nil:
			return nil
		case errors.Is(err, gitstore.ErrAnnexMoved) && attempt < mostAttempts:
			time.Sleep(rand.N(time.Duration(min(attempt, 10)) * 50 * time.Millisecond))
		case !mended && annex.Damaged(ctx, err):
			mended = true
			if err := annex.Reset(); err != nil {
				return err
			}
		default:
			return err
		}
	}
}
