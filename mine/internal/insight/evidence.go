package insight

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// A witness is a whole session, which can speak for or against a claim.
type witness struct {
	*transcript.Session
	everything func() string // all of its text, with single spaces
	orders     func() []order
}

func newWitness(s *transcript.Session) *witness {
	w := &witness{Session: s}
	w.orders = sync.OnceValue(w.findOrders)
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

// A source is the part of a session that the model was shown.
type source struct {
	*witness
	entries []condense.Entry
	terms   func() terms
}

func (w *witness) shown(t *condense.Transcript) *source {
	return &source{w, t.Entries(), sync.OnceValue(func() terms { return termsOf(t.String()) })}
}

// A role says whose words a quote is.
type role int

const (
	byUser   role = iota
	byAgent       // in a message
	byAction      // a command or an edit
	byOutput
)

// A quote is a place in a session.
type quote struct {
	text   string // as the session has it
	at     string
	event  int
	role   role
	within string // all the text of its event
}

// examine finds a quote, and says what speaks against taking it as proof.
func (s *source) examine(said *statement, kind format.Kind, cited string) (*quote, Doubt) {
	const leastShare = 0.25 // of a claim's words, in what the model read
	q := s.locate(cited)
	switch {
	case q == nil:
		return nil, noQuote
	case slices.ContainsFunc(said.names, func(name string) bool { return !s.mentions(name) }):
		return q, invented
	case said.terms.shared(termsOf(q.within)) == 0 || said.terms.share(s.terms()) < leastShare:
		return q, unrelated
	case s.obeys(said, kind, q):
		return q, ordered
	case s.withdraws(said, q):
		return q, withdrawn
	}
	return q, ""
}

// locate returns where a quote is, or nil. Of several places it takes a person's words, or else the last.
func (s *source) locate(cited string) (found *quote) {
	const shortest = 10
	for _, label := range []string{"USER:", "AGENT:", "PLAN:", "FAILED $", "$"} {
		cited = strings.TrimPrefix(strings.TrimSpace(cited), label)
	}
	needle, _ := fold(strings.Trim(cited, " .…"))
	if len(needle) < shortest {
		return nil
	}
	for _, entry := range s.entries {
		e := &s.Events[entry.Index]
		saidBy := byAction
		if e.Kind == transcript.Prompt && !e.Relayed {
			saidBy = byUser
		} else if !e.IsCall() {
			saidBy = byAgent
		}
		within := entry.Said + "\n" + entry.Output
		folded, offsets := fold(within)
		at := strings.Index(folded, needle)
		if at < 0 || found != nil && found.role == byUser {
			continue
		}
		start, last := offsets[at], offsets[at+len(needle)-1]
		_, width := utf8.DecodeRuneInString(within[last:])
		end := last + width
		if end > len(entry.Said) { // a command and its output are two texts, so only one is kept
			saidBy = byOutput
			start = max(start, len(entry.Said)+1)
		}
		// Take in the backticks and quotation marks that folding left out.
		start = len(strings.TrimRight(within[:start], "`\"'"))
		end = len(within) - len(strings.TrimLeft(within[end:], "`\"'"))
		found = &quote{
			text:   text.Clip(strings.TrimSpace(within[start:end]), maxQuote),
			at:     tidy(s.Session, e.At, maxQuote),
			event:  entry.Index,
			role:   saidBy,
			within: within,
		}
	}
	return found
}

// fold leaves out what a faithful copy may still differ in: case, white space,
// quotation marks, emphasis and our own marks at the start of a line. It returns
// the offset in s of each byte.
func fold(s string) (string, []int) {
	folded := make([]byte, 0, len(s))
	offsets := make([]int, 0, len(s))
	for i, r := range s {
		if unicode.IsSpace(r) || strings.ContainsRune("`*'\"‘’“”|⏎", r) {
			continue
		}
		folded = utf8.AppendRune(folded, unicode.ToLower(r))
		for len(offsets) < len(folded) {
			offsets = append(offsets, i)
		}
	}
	return string(folded), offsets
}

// pathsAmong returns the names that are files which the session read or edited.
// A bare file name counts if it can be only one.
func (w *witness) pathsAmong(names []string) (paths []string) {
	for _, name := range names {
		var files []string
		for i := range w.Events {
			if e := &w.Events[i]; e.Path != "" && e.Status != transcript.Failed {
				if file, inside := w.Path(e.Dir, e.Path); inside && strings.HasSuffix("/"+file, "/"+path.Clean(name)) && !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
		if len(files) == 1 && tidy(w.Session, files[0], maxQuote) == files[0] {
			paths = append(paths, files[0])
		}
	}
	return paths
}
