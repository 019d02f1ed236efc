package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// How much of each text the rules get, in bytes; see also proseLimit. Once it holds sessionBudget
// in all it keeps briefLimit of each, and from twice that leastLimit, so memory
// grows only slowly with the log.
const (
	messageLimit  = 16 << 10
	commandLimit  = 64 << 10
	outputLimit   = 24 << 10
	editLimit     = 2 << 10
	briefLimit    = 1 << 10
	leastLimit    = 400
	sessionBudget = 16 << 20
)

// A Builder is a Session while its log is read. Readers set the session's fields
// themselves, but add events and results through the Builder, which shortens
// them and learns the secrets in them.
type Builder struct {
	*Session

	Delegate   bool      // the log is a subagent's
	Delegates  []string  // ids of its subagents, where their own logs do not tell
	Understood bool      // the log has a message that we could read, even if it was not kept
	Unwanted   bool      // it is no person's work, or they asked to keep it out
	Opened     time.Time // when the log was begun, if it says
	Covers     []string  // ids of which this is the best record, however long another is
	// Kept counts the bytes of text held. A reader that replaces events subtracts theirs.
	Kept int

	// Of a log that is read in stretches.
	RecordsBefore int  // those before the first that the reader is given
	Indivisible   bool // what was read cannot be understood apart from the rest

	reflecting bool // see [Builder.SentBack]
}

// NewBuilder starts a session that belongs to no [Family].
func NewBuilder(log logfile.Log) *Builder { return new(Family).NewBuilder(log) }

// keep returns the part of a text that the session holds on to. Secrets that
// span lines go first, as they could not be recognised once cut.
func (b *Builder) keep(raw string, limit int) string {
	if b.Kept > 2*sessionBudget {
		limit = leastLimit
	} else if b.Kept > sessionBudget {
		limit = briefLimit
	}
	kept := text.Ends(redact.Private(text.Plain(raw)), limit)
	b.Kept += len(kept)
	return kept
}

// Add appends an event and returns its index.
func (b *Builder) Add(e Event) int {
	b.Understood = true
	if e.Kind == Prompt && !e.Relayed {
		b.LearnSecrets(e.Text) // while it still has its <private> elements
		b.Unwanted = b.Unwanted || asksToSkip(e.Text)
		e.Text = withoutWrappers(e.Text)
	}
	b.markAfterword(&e)
	whole := b.prose(e.Text)
	e.Text = b.keep(e.Text, messageLimit)
	if whole != e.Text {
		e.more().whole = strings.Clone(whole)
	}
	if e.Talks() {
		e.words.talk.asked = strings.Clone(b.prose(e.words.talk.asked))
	}
	b.setMemoryApart(&e)
	if e.Kind == Edit {
		e.more().lines = addedLines(e.Old, cmp.Or(e.New, e.written))
		e.written = ""
	}
	e.Command = b.keep(e.Command, commandLimit)
	e.Old, e.New = b.keep(e.Old, editLimit), b.keep(e.New, editLimit)
	for _, field := range []*string{&e.At, &e.Thread, &e.Tool, &e.Path, &e.Dir} {
		*field = strings.Clone(*field) // a decoded string may pin its whole line
	}
	if e.Key != "" {
		e.Key += " " + e.At + " " + Fingerprint(e.Text, e.Command, e.Path)
	}
	if len(b.Events) == cap(b.Events) { // events are large, and append would copy them more often
		b.Events = slices.Grow(b.Events, max(len(b.Events), 64))
	}
	b.Events = append(b.Events, e)
	return len(b.Events) - 1
}

// Output adds to the result of call i. Only commands, failures and talks need theirs.
func (b *Builder) Output(i int, more string) {
	switch e := &b.Events[i]; {
	case e.Kind == Shell:
		b.Kept -= len(e.Output)
		e.Output = b.keep(redact.Printed(e.Output+more), outputLimit)
	case e.Status == Failed || e.Status == Refused:
		e.Output = b.keep(redact.Printed(more), briefLimit)
	case e.Talks():
		e.words.talk.told = strings.Clone(b.prose(e.words.talk.heard(more)))
	}
}

// AddSaid adds e as a Prompt or Reply, unless its text is blank.
func (b *Builder) AddSaid(e Event, kind Kind, text string) {
	b.Understood = true
	e.Kind = kind
	e.Text = strings.TrimSpace(text)
	if e.Text != "" {
		e.Relayed = kind == Prompt && b.Delegate
		b.Add(e)
	}
}
