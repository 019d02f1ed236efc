// Package notebook keeps the findings that come from agents' private memory,
// until a person keeps them. They may name hosts and logins, so the [Book] is
// for its owner alone, and on no ref. It outlives the logs, so it is no cache:
// its format is described in docs/format.md.
//
// Package mine writes it, under its lock. Anyone else only reads.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Book is what one clone knows of its agents' memory.
type Book struct {
	Format int     `json:"format"`
	Notes  []*Note `json:"notes"`
	Writes []Write `json:"writes"`  // those that still bear on a page, oldest first
	OnDisk []Page  `json:"on_disk"` // the folders that have been seen on this machine, as pages with no name
}

// A Note is a finding from a page, and what a person has decided about it.
type Note struct {
	format.Finding
	Page  Page  `json:"page"`
	State State `json:"state"`
	// Original is the content that the page gave, if a person has edited it since.
	Original string `json:"original,omitempty"`
	// Doubt is an agent's reason for thinking it wrong.
	Doubt string `json:"doubt,omitempty"`
	// Latest says that nothing has been forgotten here since it was.
	Latest bool `json:"latest,omitempty"`
}

// State says what became of a note.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Kept      State = "kept" // it is on the ref, or was
	Forgotten State = "forgotten"
)

const (
	version  = 1
	bookFile = "notes.json"
)

// Dir returns the folder of a repository's book and of what is derived from it.
func Dir(repo *git.Repo) local.Dir {
	return local.Dir(filepath.Join(string(archive.Of(repo)), "notes"))
}

// Stamp changes whenever the book does. It reports false if this user has none.
func Stamp(repo *git.Repo) (local.Stamp, bool) {
	stamp, err := local.StampOf(Dir(repo).Path(bookFile))
	return stamp, err == nil
}

// Exists reports whether this user has a book.
func Exists(repo *git.Repo) bool {
	_, exists := Stamp(repo)
	return exists
}

// Read returns the book, which is empty if there is none or it cannot be read.
func Read(repo *git.Repo) (*Book, error) {
	path := Dir(repo).Path(bookFile)
	data, err := os.ReadFile(path)
	if err != nil && !local.Exists(path) {
		return new(Book), nil
	}
	book := new(Book)
	if err == nil {
		err = json.Unmarshal(data, book)
	}
	if err == nil && book.Format > version {
		return new(Book), hint.With(fmt.Errorf("%s has format %d; this build reads up to %d", path, book.Format, version), "upgrade git-knowledge")
	}
	if err == nil && slices.ContainsFunc(book.Notes, func(n *Note) bool { return n == nil || n.Validate() != nil }) {
		err = errors.New("a note is not a valid finding")
	}
	if err != nil {
		return new(Book), hint.With(fmt.Errorf("read %s: %w", path, err), "mend it, or delete it and run `git knowledge mine`; notes that you forgot then come back")
	}
	return book, nil
}

// Save writes the book, if it has changed.
func (b *Book) Save(repo *git.Repo) error {
	b.Format = version
	data, err := json.MarshalIndent(b, "", " ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if old, _ := os.ReadFile(Dir(repo).Path(bookFile)); bytes.Equal(old, data) {
		return nil
	}
	if err := archive.Of(repo).MakeCache(); err != nil {
		return err
	}
	return Dir(repo).Write(bookFile, data)
}

// In returns the notes in a state.
func (b *Book) In(state State) []*Note {
	return slices.DeleteFunc(slices.Clone(b.Notes), func(n *Note) bool { return n.State != state })
}

// Named returns the one note in a state whose id starts with prefix, or nil.
func (b *Book) Named(prefix string, state State) *Note {
	found := slices.DeleteFunc(b.In(state), func(n *Note) bool { return !strings.HasPrefix(string(n.ID), strings.ToLower(prefix)) })
	if prefix == "" || len(found) != 1 {
		return nil
	}
	return found[0]
}
