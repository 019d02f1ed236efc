package gate

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Witness is a whole session, which can speak for or against a claim.
type Witness struct {
	*transcript.Session
	everything func() string // all of its text, with single spaces
	orders     func() []order
	takeBacks  func() []takeBack
}

// NewWitness returns the witness for a session. It reads no more of it than it is asked about.
func NewWitness(s *transcript.Session) *Witness {
	w := &Witness{Session: s}
	w.orders = sync.OnceValue(w.findOrders)
	w.takeBacks = sync.OnceValue(w.findTakeBacks)
	w.everything = sync.OnceValue(func() string {
		var all strings.Builder
		for i := range s.Events {
			e := &s.Events[i]
			file, _ := s.Path(e.Dir, e.Path)
			for _, part := range []string{e.Text, e.Command, e.Output, e.Old, e.New, e.Tool, file} {
				all.WriteString(text.OneLine(s.Relative(part)) + "\n")
			}
		}
		return all.String()
	})
	return w
}

// A Role says whose words a quote is.
type Role int

// The roles.
const (
	ByUser   Role = iota
	ByAgent       // in a message
	ByAction      // a command or an edit
	ByOutput
)

// A Quote is a place in a session.
type Quote struct {
	Text   string // as the session has it
	Event  int
	Role   Role
	Within string // all the text of its event
}

// Examine says what speaks against taking a quote as proof of a claim, or "" if nothing does.
func (w *Witness) Examine(said *Statement, kind format.Kind, q *Quote) Doubt {
	invented := func(name string) bool {
		return !holdsName(q.Within, name) && !holdsName(text.OneLine(text.Unmarked(q.Within)), name) && !holdsName(w.everything(), name)
	}
	switch {
	case slices.ContainsFunc(said.Names, invented):
		return Invented
	case said.Terms.Shared(TermsOf(q.Within)) == 0:
		return Unrelated
	case w.obeys(said, kind, q):
		return Ordered
	case q.Role != ByUser && AdvisesHarm(said.Content):
		return Harmful
	case w.onlyRead(said, q):
		return Hearsay
	case w.withdraws(said, q):
		return Withdrawn
	}
	return ""
}
