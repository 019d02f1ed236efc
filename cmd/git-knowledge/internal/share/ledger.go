package share

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A ledger is what this clone has exchanged with the remote. It is written under the annex's lock.
type ledger struct {
	Format int       `json:"format"`
	Remote string    `json:"remote"`
	URL    format.ID `json:"url"`    // a hash, as it may hold a password
	Filter format.ID `json:"filter"` // of what was forgotten when Sent was last checked

	Sent      map[string]sent    `json:"sent"`
	Withdrawn map[string]bool    `json:"withdrawn"` // seen withdrawn while this clone had them forgotten
	Received  map[string]string  `json:"received"`  // their blobs
	Refused   map[string]refusal `json:"refused"`

	read []byte
	// elsewhere lists what was sent to an earlier remote. Leave to share with one is not leave to share with another.
	elsewhere map[string]sent
}

// sent says that the remote's blob needed no change when this clone's file had the stamp.
type sent struct {
	Blob  string      `json:"blob"`
	Stamp local.Stamp `json:"stamp"`
	Other bool        `json:"other,omitempty"` // another clone sent it, of the same session
}

type refusal struct {
	Blob   string `json:"blob"`
	Reason string `json:"reason"`
}

const ledgerFile, ledgerFormat = "shared.json", 1

func ledgerPath(store *gitstore.Store) string {
	return filepath.Join(string(archive.Of(store.Repo())), ledgerFile)
}

// hasLedger reports whether this clone has ever sent or received a conversation.
func hasLedger(store *gitstore.Store) bool { return local.Exists(ledgerPath(store)) }

func readLedger(store *gitstore.Store) (*ledger, error) {
	data, err := os.ReadFile(ledgerPath(store))
	l := &ledger{read: data}
	if err == nil {
		err = json.Unmarshal(data, l)
	}
	switch {
	case l.Format > ledgerFormat:
		return nil, hint.With(fmt.Errorf("%s has format %d; this build reads up to %d", ledgerPath(store), l.Format, ledgerFormat), "upgrade git-knowledge")
	case err != nil && hasLedger(store):
		return nil, hint.With(fmt.Errorf("read %s: %w", ledgerPath(store), err), "delete it; the next push and pull then compare every conversation")
	}
	remote, url := store.Remote(), format.KeyID(store.Repo().Config("remote."+store.Remote()+".url"))
	if l.Remote != remote && l.URL != url {
		l.elsewhere, l.Sent = l.Sent, nil
	}
	l.Format, l.Remote, l.URL = ledgerFormat, remote, url
	l.Sent, l.Withdrawn, l.Received, l.Refused = made(l.Sent), made(l.Withdrawn), made(l.Received), made(l.Refused)
	return l, nil
}

func made[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

func (l *ledger) save(kept archive.Archive) error {
	for session := range l.elsewhere {
		if err := kept.Clear(session, ""); err != nil {
			return err
		}
	}
	l.elsewhere = nil
	data, err := json.Marshal(l)
	if err != nil || bytes.Equal(data, l.read) {
		return err
	}
	l.read = data
	return kept.WriteFile(ledgerFile, data)
}
