package index

import (
	"errors"
	"fmt"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// trustField holds a finding's [format.Trust].
const trustField = "trust"

// ErrKeptOnly means that an agent asked for something that no person has kept, where it may be told only such.
var ErrKeptOnly = hint.With(errors.New("agents here are told only findings that a person wrote, edited, kept or merged"),
	"the user can look at the rest, and keep findings with `git knowledge review`")

// MayTell returns [ErrKeptOnly] if an agent is not to be told a finding or, given nil, of past sessions.
func MayTell(store *gitstore.Store, f *Finding) error {
	team, own, err := store.KeptOnly()
	if err == nil && (team || own) && (f == nil || !f.Trust.ByPerson()) {
		return ErrKeptOnly
	}
	return err
}

// ForAgent says that an agent reads what the index gives from now on. Where that is the
// choice, the index then has only the findings that a person stands behind, and no past work.
func (ix *Index) ForAgent() error {
	if ix.store == nil || ix.keptOnly {
		return nil
	}
	err := MayTell(ix.store, nil)
	if errors.Is(err, ErrKeptOnly) {
		ix.restrict()
		return nil
	}
	return err
}

func (ix *Index) restrict() {
	ix.keptOnly = true
	ix.conversations.close()
	ix.notes.close()
}

// trusted narrows a selection of findings to those that the index may give.
func trusted(s engine.Selection, keptOnly bool) engine.Selection {
	if keptOnly {
		s[trustField] = []string{string(format.Written), string(format.Rewritten), string(format.Kept), string(format.Merged)}
	}
	return s
}

// Labelled returns a wording of the finding, followed by what stands behind it.
func (f *Finding) Labelled(wording string) string {
	if f.Unverified { // its wording says so
		return wording
	}
	return fmt.Sprintf("%s (%s)", wording, f.Trust.Label())
}
