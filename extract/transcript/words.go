package transcript

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
)

// words is what an event holds for the conversation, beside what the rules read.
type words struct {
	whole      string            // of a Prompt or Reply whose Text is not all of it
	talk       *talk             // of a call that speaks to the person or to another agent
	briefs     []archive.Message // what the subagent was asked just before it
	notes      []archive.Message // what was said after it, and is no event
	handsBack  bool              // the agent stopped after this Reply, and the harness woke it
	memory     []notebook.Write  // of a call that writes to the agent's own memory
	remembered string            // of a call of our remember tool: the statement
	lines      []uint32          // of an Edit: the hashes of those it added
}

// more returns the event's words, to be changed.
func (e *Event) more() *words {
	if e.words == nil {
		e.words = new(words)
	}
	return e.words
}

// Note adds something that was said and is no event, such as the report of a
// subagent that ran in the background.
func (b *Builder) Note(role archive.Role, raw string) {
	said := strings.TrimSpace(raw)
	b.Unwanted = b.Unwanted || role == archive.Prompt && asksToSkip(said)
	b.reflecting = b.reflecting && role != archive.Prompt
	if e := b.latest(); e != nil && said != "" {
		e.more().notes = append(e.more().notes, archive.Message{Role: role, Text: strings.Clone(b.prose(said))})
	}
}

// HandBack notes that the agent has stopped, although no Prompt may follow.
func (b *Builder) HandBack() {
	const lookBack = 3 // a reply may be recorded twice
	b.reflecting = false
	for i := len(b.Events) - 1; i >= max(0, len(b.Events)-lookBack) && b.Events[i].Kind == Reply; i-- {
		if e := &b.Events[i]; e.Thread == "" && e.Text == b.Events[len(b.Events)-1].Text {
			e.more().handsBack = true
		}
	}
}

// latest returns the last event, or one just before it that is surer to stay.
func (b *Builder) latest() *Event {
	const lookBack = 3
	recent := b.Events[max(0, len(b.Events)-lookBack):]
	for i := range slices.Backward(recent) {
		if !recent[i].Provisional {
			return &recent[i]
		}
	}
	if len(recent) == 0 {
		return nil
	}
	return &recent[len(recent)-1]
}

// whole returns all the text of a Prompt or Reply.
func (e *Event) whole() string {
	if e.words != nil && e.words.whole != "" {
		return e.words.whole
	}
	return e.Text
}

// addedLines returns the hashes of the lines that an edit added.
func addedLines(removed, added string) (hashes []uint32) {
	const most = 3000 // a longer file was generated
	before := map[uint32]bool{0: true}
	for line := range strings.Lines(removed) {
		before[archive.LineHash(line)] = true
	}
	for line := range strings.Lines(added) {
		if len(hashes) == most {
			break
		}
		if hash := archive.LineHash(line); !before[hash] {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
